"""Writing the input's rows again, with predictions beside them."""

import os
import sys
from collections.abc import Mapping
from typing import Any

from cleartree.atomic import replacing
from cleartree.data.files.notes import Note
from cleartree.data.files.source import Source


def write_predictions(
    source: Source, added: Mapping[str, Any], path: str | os.PathLike[str] | None
) -> list[Note]:
    table = source.table.assign(**added)
    if path is None:
        table.to_csv(sys.stdout, index=False)
    else:
        with replacing(path) as draft:
            table.to_csv(draft, index=False, encoding="utf-8-sig")
    return []
