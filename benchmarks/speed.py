"""Time cleartree beside its peers, and print a Markdown table.

python -m benchmarks.speed                       # every case; slow, since the peers are
python -m benchmarks.speed core "100000 rows"    # the cases whose names hold all these words
python -m benchmarks.speed --only-us entropy     # no peers and no child process, for profiling
"""

import argparse
import platform
import re
from dataclasses import replace
from importlib.metadata import packages_distributions, version
from pathlib import Path

from joblib import cpu_count

from benchmarks import contenders, memory, tables
from benchmarks.cases import CASES, Case

MODULES = ["cleartree", "numpy", "numba", "sklearn", "lightgbm", "xgboost"]
FEWEST_ROWS = 150


def setting() -> str:
    """The hardware and the versions that the figures hold for."""
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    processor = named[1] if named else platform.machine()
    homes = packages_distributions() | {"cleartree": ["cleartree"]}
    software = [f"Python {platform.python_version()}"]
    software += [f"{homes[name][0]} {version(homes[name][0])}" for name in MODULES if name in homes]
    if "Weka J48" in contenders.PEERS:
        software.append(contenders.WEKA.resolve().stem.replace("-", " "))
    return f"{processor}, {cpu_count()} cores, {platform.system()}. {', '.join(software)}."


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def measure(case: Case, *, only_us: bool) -> list[str]:
    """Our time, our memory, and each peer's time with its ratio to ours."""
    if case.table is tables.adult and not tables.ADULT.exists():
        return ["skipped: no adult table", "", ""]
    table = case.table(case.rows)
    ours = contenders.cleartree(case, table)
    if only_us:
        return [duration(ours), "", ""]
    extra = ""
    if case.memory and memory.STATUS.exists():
        extra = f"{memory.extra_bytes_a_cell(contenders.our_model(case), table):.1f}"
    peers = []
    for name in case.peers:
        if name in contenders.PEERS:
            theirs = contenders.PEERS[name](case, table)
            peers.append(f"{name} {duration(theirs)} (**{theirs / ours:.1f}x**)")
        else:
            peers.append(f"{name} is not installed")
    return [duration(ours), extra, "; ".join(peers)]


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("words", nargs="*", help="keep the cases whose names hold all of these")
    parser.add_argument("--list", action="store_true", help="name the cases and time nothing")
    parser.add_argument("--only-us", action="store_true", help="leave out the peers and memory")
    parser.add_argument("--scale", type=float, default=1, help="multiply every row count by this")
    options = parser.parse_args()
    cases = [
        replace(case, rows=max(round(case.rows * options.scale), FEWEST_ROWS))
        for case in CASES
        if all(word.lower() in case.name.lower() for word in options.words)
    ]
    if not cases:
        parser.error("no case has all of those words; --list names the cases")
    if options.list:
        print(*(case.name for case in cases), sep="\n")
        return
    print(setting(), end="\n\n")
    print_row("Case", "cleartree", "Extra bytes a cell", "Peers (their time over ours)")
    print_row("---", "---:", "---:", "---")
    for case in cases:
        print_row(case.name, *measure(case, only_us=options.only_us))


if __name__ == "__main__":
    main()
