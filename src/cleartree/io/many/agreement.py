"""Checking that files have the same columns, in whatever order."""

from collections import Counter
from collections.abc import Mapping, Sequence

from cleartree.data.names import find_name, listed, name_key
from cleartree.errors import InputError


def shared_names(files: Mapping[str, Sequence[str]]) -> dict[str, dict[str, str]]:
    """For each file, its columns' names and how the table spells them.

    An error blames the file that differs from most.
    """
    keys = {file: tuple(sorted(map(name_key, names))) for file, names in files.items()}
    [(commonest, _)] = Counter(keys.values()).most_common(1)
    model = next(file for file in files if keys[file] == commonest)
    usual, found = files[model], {}
    known = set(usual)
    for file, names in files.items():
        spelled = {name: name if name in known else find_name(name, usual) for name in names}
        taken = set(spelled.values())
        lacking = [name for name in usual if name not in taken]
        extra = [name for name, same in spelled.items() if same is None]
        if lacking or extra:
            faults = [f"lacks {listed(lacking)}"] * bool(lacking)
            faults += [f"adds {listed(extra)}"] * bool(extra)
            raise InputError(
                f"The columns of {file} differ from those of {model}: it {' and '.join(faults)}."
            )
        found[file] = {name: same or name for name, same in spelled.items()}
    return found
