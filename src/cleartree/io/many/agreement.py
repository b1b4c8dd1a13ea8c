"""Checking that files have the same columns, in whatever order."""

from collections import Counter
from collections.abc import Mapping

from cleartree.data.names import find_name, listed, name_key
from cleartree.errors import InputError


def check_same_columns(files: Mapping[str, list[str]]) -> None:
    """`files` has each file's column names. An error blames the file that differs from most."""
    keys = {file: tuple(sorted(map(name_key, names))) for file, names in files.items()}
    [(commonest, _)] = Counter(keys.values()).most_common(1)
    model = next(file for file in files if keys[file] == commonest)
    for file, names in files.items():
        if set(names) == set(usual := files[model]):
            continue
        lacking = [name for name in usual if find_name(name, names) is None]
        extra = [name for name in names if find_name(name, usual) is None]
        faults = [f"lacks {listed(lacking)}"] * bool(lacking)
        if faults := faults + [f"adds {listed(extra)}"] * bool(extra):
            raise InputError(
                f"The columns of {file} differ from those of {model}: it {' and '.join(faults)}."
            )
