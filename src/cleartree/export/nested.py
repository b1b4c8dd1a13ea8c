"""A tree as the nested dict of the textbooks."""

from typing import Any

import numpy as np

from cleartree.export.dict_keys import write_keys
from cleartree.text import Names, Wording
from cleartree.tree.condition import branches
from cleartree.tree.model import Fitted, Model
from cleartree.tree.traversal import Recursive, depth_first


def export_dict(
    model: Model | Fitted, *, class_names: Names = None, feature_names: Names = None
) -> Any:
    """The tree as `{column: {branch: subtree or prediction}}`; one leaf is just its prediction.

    Where each category has a branch, the keys are the categories, in their own types. Other
    keys are text, with Python literals for categories:

    - `<= 2.5` and `> 2.5`; likewise `<= 2024-03-01` and `<= 2024-03-01 09:30:00`
    - `<= 'mid' of ['low', 'mid', 'high']` and its `>`, for ordered categories
    - `in ['a', 'b']` and `not in ['a', 'b']`, which also takes unseen categories
    - `is not missing` and `is missing`

    The key that takes blanks ends in ` or blank`. If none takes them, they are spread.
    The dict holds no counts: `save` keeps those.
    """
    wording = Wording(model, class_names, feature_names)
    tree, names, subtrees = wording.tree, wording.columns, wording.predictions()
    # Children come after their parents, so going backwards finds each one finished.
    for node in reversed(np.flatnonzero(~tree.is_leaf).tolist()):
        found = branches(tree, node, with_empty=True)
        keys = write_keys([branch.condition for branch in found])
        below = [subtrees[branch.node] for branch in found]
        subtrees[node] = {names[found[0].condition.feature]: dict(zip(keys, below, strict=True))}
    return subtrees[0]


def dict_text(nested: Any) -> str:
    """`repr` of what `export_dict` returns, without its limit on depth."""

    def parts(subtree: dict[Any, Any]) -> Recursive[str]:
        for at, (key, item) in enumerate(subtree.items()):
            yield f"{', ' if at else '{'}{key!r}: "
            yield parts(item) if isinstance(item, dict) else repr(item)
        yield "}"

    return "".join(depth_first(parts(nested))) if isinstance(nested, dict) else repr(nested)
