"""For a subpackage that shares its name with a public function."""

import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any


def stand_in_for_function(package: str, home: str) -> None:
    """Make a package call the function of its own name in the module `home`.

    Importing `cleartree.report` binds that name to the package, which would hide the function.
    """

    class CallablePackage(ModuleType):
        @property
        def __wrapped__(self) -> Callable[..., Any]:
            function: Callable[..., Any] = getattr(import_module(home), package.rpartition(".")[2])
            return function

        def __call__(self, *args: Any, **kwargs: Any) -> Any:
            return self.__wrapped__(*args, **kwargs)

    sys.modules[package].__class__ = CallablePackage
