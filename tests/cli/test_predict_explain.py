import pandas as pd
import pytest
from hand_built import fish

import cleartree as ct


@pytest.mark.parametrize(("name", "read"), [("p.csv", pd.read_csv), ("p.xlsx", ct.read_table)])
def test_explain_adds_each_rows_path(run, tmp_path, name, read):
    ct.save(fish(), "model.json")
    (tmp_path / "new.csv").write_text("flippers,no surfacing\n1,1\n1,\n")
    names = ("--class-names", "yes=鱼")
    run("predict", "model.json", "new.csv", "--explain", "--lang", "zh", *names, "-o", name)
    expected = ct.explain(fish(), [[1, 1], [None, 1]], class_names={"yes": "鱼"}, lang="zh")
    assert read(name)["explanation"].tolist() == expected
