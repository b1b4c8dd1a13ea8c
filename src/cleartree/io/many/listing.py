"""Which files some paths stand for, and whether they are large enough to be read in pieces."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from itertools import accumulate, takewhile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from cleartree.atomic import protect_inputs
from cleartree.errors import InputError
from cleartree.io.content import GZIP, first_bytes, format_of, refuse_url
from cleartree.tuning import TUNING

_PACKING = 5
"""About how many times smaller gzip makes a table."""
_TABLE = re.compile(r"\.(csv|tsv|parquet|parq|pq)(\.gz)?$", re.IGNORECASE)
_LOGS = {"a Delta": "_delta_log", "a Hudi": ".hoodie", "an Iceberg": "metadata/*.metadata.json*"}
"""Where each kind of table records which of its files are current."""


@dataclass(frozen=True)
class Member:
    path: Path
    name: str
    keys: dict[str, Any]
    """The columns that its `key=value` folders add, and their values."""

    @cached_property
    def format(self) -> str:
        """By its content: "text", "parquet", or "other" for what can't be read in pieces."""
        if self.path == Path("-") or not self.path.is_file():  # A pipe can be read only once.
            return "other"
        found = format_of(first_bytes(self.path, 2**16))
        usable = found == "text" or (found == "parquet" and not is_packed(self.path))
        return found if usable else "other"

    @cached_property
    def size(self) -> int:
        """About how many bytes it unpacks to; 0 if it can't be read in pieces."""
        if self.format == "parquet":
            return _parquet_size(self.path)
        size = self.path.stat().st_size if self.format == "text" else 0
        if size < 4 or not is_packed(self.path):
            return size
        with self.path.open("rb") as file:
            file.seek(-4, os.SEEK_END)
            # A gzip file ends with its size, but only modulo 4 GiB, and of its last part.
            return max(int.from_bytes(file.read(), "little"), _PACKING * size)


@dataclass(frozen=True)
class Listing:
    name: str
    members: list[Member]
    skipped: list[str]
    """A folder's files that are not named like tables."""
    paths: Sequence[Path]
    """The files, folders and patterns as they were given."""

    @property
    def is_one_file(self) -> bool:
        return len(self.paths) == 1 and self.members[0].path in (
            Path("-"),
            _absolute(self.paths[0]),
        )

    @property
    def is_parquet(self) -> bool:
        return any(member.format == "parquet" for member in self.members)

    @property
    def is_big_on_disk(self) -> bool:
        """Whether the files can be read in pieces, and unpack to over `TUNING.large_bytes`."""
        sizes = accumulate(member.size for member in self.members)
        return any(size > TUNING.large_bytes for size in sizes)


def is_many(path: Path) -> bool:
    return path.expanduser().is_dir() or _is_pattern(path)


def is_packed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == GZIP


def _parquet_size(path: Path) -> int:
    from pyarrow import parquet

    from cleartree.io.parquet import refusing_damage, row_group_bytes  # Loads pandas.

    with suppress(InputError), refusing_damage():  # Reading it says what is wrong.
        facts = parquet.read_metadata(path)
        return sum(row_group_bytes(facts.row_group(at)) for at in range(facts.num_row_groups))
    return 0


def list_files(paths: Sequence[Path], needed: Sequence[str] = ()) -> Listing:
    """One file, "-", or the files of folders and patterns in the order of their names, each once.

    A `key=value` folder counts if it lies below what was given, or its key is `needed`.
    """
    for given in paths:
        refuse_url(given)
    if len(paths) == 1 and not is_many(paths[0]):
        stdin = paths[0] == Path("-")
        path, name = (paths[0], "standard input") if stdin else (_absolute(paths[0]), paths[0].name)
        return Listing(name, [Member(path, name, {})], [], paths)
    if Path("-") in paths:
        raise InputError("Standard input can't go with other files.")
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
            raise InputError(f"{path} is not an ordinary file, so it can't go with others.")
        below = path.relative_to(root)
        above = {key: value for key, value in _keys(root.parts).items() if key in needed}
        member = Member(path, below.as_posix(), above | _keys(below.parts[:-1]))
        members.setdefault(path.resolve(), member)
    _refuse_logged_tables([one.path for one in members.values() if one.format == "parquet"])
    if len(paths) == 1 and not _is_pattern(paths[0]):
        name = _absolute(paths[0]).name or name
    others = [str(one.relative_to(root)) for one in skipped]
    return Listing(name, list(members.values()), others, paths)


def protect(output: Path, listing: Listing) -> None:
    """Refuse an output that would replace an input, or be taken for one the next time."""
    target = output.resolve()
    for given in filter(is_many, listing.paths):
        places = [path.resolve() for path in _matches(given, alone=True)]
        if any(target.is_relative_to(place) for place in places) or (
            _is_pattern(given) and _fits(_absolute(output), _absolute(given))
        ):
            raise InputError(
                f"Can't write {output}: it would join the input, {given}. Choose another place."
            )
    protect_inputs(output, *(member.path for member in listing.members))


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


def _refuse_logged_tables(files: list[Path]) -> None:
    for folder in sorted({folder for file in files for folder in file.parents}):
        for kind, log in _LOGS.items():
            if any(folder.glob(log)):
                raise InputError(
                    f"{folder} is {kind} table, whose files may hold rows that were since changed "
                    "or deleted. Export it as plain Parquet."
                )


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if _is_hidden(path.name):
            continue
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # a link back up would loop
            yield from _walk(path)


def _is_hidden(name: str) -> bool:
    """True for dot files, Spark's marks, checksums and drafts, and Excel's lock files."""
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
