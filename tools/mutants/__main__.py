"""Tries each mutant of the port's shaders on the conformance set. Fails unless those that pass are those listed."""
import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from .glsl import Shader
from .mutations import Mutant, find_mutants
from .schema import batches, write_schema

_SHADERS = Path("bench/gl/shaders")
_SURVIVORS = Path("bench/gl/tests/survivors.txt")
_SCENES = Path("data/conformance")
_UNMUTATED = 0


class Fate(NamedTuple):
    name: str
    survives: bool
    details: str


def read_survivors(path: Path) -> set[str]:
    """Paragraphs, each of a reason in comments and then the mutants' names."""
    names = set()
    for paragraph in path.read_text(encoding="utf-8").split("\n\n"):
        lines = paragraph.strip().splitlines()
        if lines and not lines[0].startswith("#"):
            sys.exit(f"{path}: no reason is given for {lines[0]}")
        names |= {line for line in lines if not line.startswith("#")}
    return names


def write_orders(scratch: Path, shaders: Sequence[Shader], mutants: Sequence[Mutant], only: str) -> Path:
    """Shaders that hold several mutants are first tried with none."""
    lines = []
    for index, batch in enumerate(batches(mutants)):
        write_schema(scratch / str(index), shaders, batch)
        numbers = [number for number, mutant in batch.items() if only in mutant.name()]
        if numbers and len(batch) > 1:
            numbers.insert(0, _UNMUTATED)
        lines += [f"{number} {scratch / str(index)}\n" for number in numbers]
    (scratch / "orders.txt").write_text("".join(lines), encoding="utf-8")
    return scratch / "orders.txt"


def try_mutants(runner: Path, shaders: Sequence[Shader], only: str) -> Iterator[Fate]:
    mutants = find_mutants(shaders)
    with tempfile.TemporaryDirectory() as scratch:
        orders = write_orders(Path(scratch), shaders, mutants, only)
        with subprocess.Popen([runner, _SCENES, orders], stdout=subprocess.PIPE, text=True) as process:
            for line in process.stdout or ():
                number, details = line.strip().split(maxsplit=1)
                survives = details.startswith("passes")
                if int(number) != _UNMUTATED:
                    yield Fate(mutants[int(number) - 1].name(), survives, details)
                elif not survives:
                    sys.exit(f"with no mutant chosen, a set of shaders {details}")
        if process.returncode:
            sys.exit(f"{runner} failed")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tools.mutants", description=__doc__)
    parser.add_argument("runner", type=Path, help="the program try_mutants")
    parser.add_argument("--only", default="", metavar="TEXT", help="try only the mutants with this in their names")
    parser.add_argument("--verbose", action="store_true", help="print what becomes of each")
    arguments = parser.parse_args()
    shaders = [Shader(path.name, path.read_text(encoding="utf-8")) for path in sorted(_SHADERS.iterdir())]
    listed = {name for name in read_survivors(_SURVIVORS) if arguments.only in name}
    fates = []
    for fate in try_mutants(arguments.runner, shaders, arguments.only):
        fates.append(fate)
        if arguments.verbose or (fate.survives and fate.name not in listed):
            print(f"{fate.name}\n    {fate.details}", flush=True)
    survivors = {fate.name for fate in fates if fate.survives}
    for name in sorted(listed - survivors):
        print(f"{name}\n    is listed, but fails or is gone")
    print(f"{len(fates)} mutants, of which {sum(not fate.survives for fate in fates)} fail the conformance set")
    if survivors != listed:
        sys.exit(f"{_SURVIVORS} lacks {len(survivors - listed)} that pass, and has {len(listed - survivors)} too many")


if __name__ == "__main__":
    main()
