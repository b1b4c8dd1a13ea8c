"""Holding rows out, scoring a tree on them, and reporting the result."""

import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any


class _CallablePackage(ModuleType):
    """Once this package is imported it is `cleartree.report`, so it stands in for that function."""

    @property
    def __wrapped__(self) -> Callable[..., Path]:
        from cleartree.report.page.files import report

        return report

    def __call__(self, *args: Any, **kwargs: Any) -> Path:
        return self.__wrapped__(*args, **kwargs)


sys.modules[__name__].__class__ = _CallablePackage
