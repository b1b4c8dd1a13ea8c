"""Which files some paths stand for, and whether they must be read in pieces. Needs no Dask."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from cleartree.errors import InputError
from cleartree.tuning import TUNING

PACKING = 5
"""About how many times smaller gzip makes a table."""
_TABLE = re.compile(r"\.(csv|tsv|parquet|parq|pq)(\.gz)?$", re.IGNORECASE)
_OTHER_TABLES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Member:
    path: Path
    name: str
    keys: dict[str, str]
    """What its `key=value` folders say of all its rows."""


@dataclass(frozen=True)
class Listing:
    name: str
    members: list[Member]
    skipped: list[str]
    """A folder's files that are not named like tables."""

    @cached_property
    def is_large(self) -> bool:
        """Whether the files can be read in pieces, and unpack to over `TUNING.large_bytes`."""
        return sum(_unpacked_size(member.path) for member in self.members) > TUNING.large_bytes


def is_many(path: Path) -> bool:
    return path.expanduser().is_dir() or _is_pattern(path)


def _unpacked_size(path: Path) -> int:
    if str(path) == "-" or not path.is_file() or (kind := format_of(path)) == "other":
        return 0
    if kind == "parquet":
        from cleartree.io.many.parquet import unpacked_size

        return unpacked_size(path)
    return path.stat().st_size * (PACKING if is_packed(path) else 1)


def is_packed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def format_of(path: Path) -> str:
    """By the content: "parquet", "text", or "other" for a table that can't be cut up."""
    with path.open("rb") as file:
        start = file.read(2**12)
    if start.startswith(b"PAR1") and b"\0" in start:
        return "parquet"
    other = start.startswith(_OTHER_TABLES) or re.search(rb"(?im)^\s*@relation\b", start)
    return "other" if other else "text"


def list_files(paths: Sequence[Path], needed: Sequence[str] = ()) -> Listing:
    """The files of folders and patterns, in the order of their names, each once.

    A `key=value` folder counts if it lies below what was given, or its key is `needed`.
    """
    if list(map(str, paths)) == ["-"]:
        return Listing("standard input", [Member(paths[0], "standard input", {})], [])
    if "-" in map(str, paths):
        raise InputError("Standard input can't go with other files.")
    if len(paths) == 1 and not is_many(paths[0]):
        return Listing(paths[0].name, [Member(_absolute(paths[0]), paths[0].name, {})], [])
    found: list[Path] = []
    skipped: list[Path] = []
    for given in paths:
        for path in _matches(given, alone=len(paths) == 1):
            inside = sorted(_walk(path), key=_natural) if path.is_dir() else [path]
            tables = [one for one in inside if _TABLE.search(one.name)] or inside
            skipped += sorted({*inside} - {*tables})
            found += tables
    name = str(paths[0]) if len(paths) == 1 else f"{paths[0]} … {paths[-1]}"
    if not found:
        raise InputError(f"There are no files in {name}.")
    root = Path(os.path.commonpath([_root(path) for path in paths]))
    members: dict[Path, Member] = {}
    for path in found:
        if not path.is_file():
            raise InputError(f"{path} is not an ordinary file, so it can't be read in pieces.")
        below = path.relative_to(root)
        above = {key: value for key, value in _keys(root.parts).items() if key in needed}
        member = Member(path, below.as_posix(), above | _keys(below.parts[:-1]))
        members.setdefault(path.resolve(), member)
    if len(paths) == 1 and not _is_pattern(paths[0]):
        name = _absolute(paths[0]).name or name
    return Listing(name, list(members.values()), [str(one.relative_to(root)) for one in skipped])


def protect(output: Path, paths: Sequence[Path], listing: Listing) -> None:
    """Refuse an output that would replace an input, or be taken for one the next time."""
    target = output.resolve()
    for given in filter(is_many, paths):
        places = [path.resolve() for path in _matches(given, alone=True)]
        if any(target.is_relative_to(place) for place in places) or (
            _is_pattern(given) and _fits(_absolute(output), _absolute(given))
        ):
            raise InputError(
                f"Can't write {output}: it would join the input, {given}. Choose another place."
            )
    with suppress(FileNotFoundError):
        if any(output.samefile(member.path) for member in listing.members):
            raise InputError(f"Can't write {output}: it is the input. Choose another name.")


def _fits(path: Path, pattern: Path) -> bool:
    if "**" in pattern.parts:
        return path.is_relative_to(_root(pattern)) and fnmatch(path.name, pattern.name)
    return path.match(str(pattern))


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.expanduser().absolute()))


def _is_pattern(path: Path) -> bool:
    return glob.has_magic(str(path)) and not path.expanduser().exists()


def _root(path: Path) -> Path:
    """The folder that holds all that the path stands for."""
    if _is_pattern(path):
        fixed = takewhile(lambda part: not glob.has_magic(part), path.parts)
        return _absolute(Path(*fixed))
    path = _absolute(path)
    return path if path.is_dir() else path.parent


def _matches(path: Path, alone: bool) -> list[Path]:
    if not _is_pattern(path):
        if not path.expanduser().exists():
            raise InputError(f"There is no file or folder {path}.")
        # A shell's * brings Spark's _SUCCESS along.
        return [_absolute(path)] if alone or not _is_hidden(path.name) else []
    root = _root(path)
    names = glob.glob(str(path.expanduser()), recursive=True)  # noqa: PTH207
    matches = sorted((_absolute(Path(name)) for name in names), key=_natural)
    if not matches:
        raise InputError(f"No file matches {path}.")
    return [one for one in matches if not any(map(_is_hidden, one.relative_to(root).parts))]


def _walk(folder: Path) -> Iterator[Path]:
    if (folder / "_delta_log").is_dir():
        raise InputError(
            f"{folder} is a Delta table, whose files may hold rows that were since changed or "
            "deleted. Export it as plain Parquet."
        )
    for path in folder.iterdir():
        if _is_hidden(path.name):
            continue
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # a link back up would loop
            yield from _walk(path)


def _is_hidden(name: str) -> bool:
    """Also the marks, checksums and drafts of Spark, and the locks of Excel."""
    marked = name.startswith("_") and "=" not in name
    return marked or (name.startswith((".", "~$")) and name != "..") or name.endswith(".crc")


def _natural(path: Path) -> list[str | int]:
    """part.2 comes before part.10."""
    parts = re.split(r"(\d+)", str(path))
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]


def _keys(folders: Sequence[str]) -> dict[str, str]:
    pairs = (folder.split("=", 1) for folder in folders if "=" in folder[1:])
    blank = "__HIVE_DEFAULT_PARTITION__"
    return {unquote(key): "" if value == blank else unquote(value) for key, value in pairs}
