"""Single decision trees that people can read, check and ship."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cleartree.data.files import read_table as read_table
    from cleartree.errors import InputError as InputError
    from cleartree.export.nested import export_dict as export_dict
    from cleartree.export.text import export_text as export_text

# Each name is imported on first use, so that `import cleartree` loads nothing heavy.
_HOMES = {
    "InputError": "errors",
    "export_dict": "export.nested",
    "export_text": "export.text",
    "read_table": "data.files",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cleartree' has no attribute {name!r}")
    return getattr(import_module(f"cleartree.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
