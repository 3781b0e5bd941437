"""Runs the examples of the manual and of --help, or of the pages given, and checks links, goals and options.

A page's blocks run in order, in a folder of its own. The words after a block's opening fence say how: see KINDS.
A line `<!-- not run: REASON -->` before a block exempts it.
"""
import fnmatch
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import manual
import stand_ins
from manual import ROOT

PROGRAM = Path(os.environ["BOLO_PROGRAM"])
TIMEOUT = shutil.which("timeout") or "timeout"  # which, unlike Python's, ends the children too
RENDER = "bolo render street.ini -o snippet.png"


class Failure(Exception):
    pass


class Reader:
    """Follows one page."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.python_so_far = ""

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def shell(self, script: str, typed: str = "") -> str:
        environment = {**os.environ, "PATH": str(self.folder / "bin"), "SCRATCH": str(self.folder)}
        script = script.replace(" && ", "\n")  # or -e would let the first command fail
        done = subprocess.run([TIMEOUT, "60", "/bin/bash", "-eo", "pipefail", "-c", script], cwd=self.folder,
                              env=environment, input=typed, capture_output=True, text=True)
        if done.returncode or "warning" in done.stderr:
            raise Failure(f"status {done.returncode}\n{done.stdout[-600:]}{done.stderr[-600:]}")
        return done.stdout

    def transcript(self, text: str) -> None:
        """A `$ command`, the `> lines` typed into it, and exactly what it prints."""
        command, *lines = text.splitlines(keepends=True)
        printed = self.shell(command.removeprefix("$ "), "".join(line[2:] for line in lines if line.startswith("> ")))
        if printed != "".join(line for line in lines if not line.startswith("> ")):
            raise Failure(f"it prints\n{printed}")

    def scene(self, text: str) -> None:
        """The snippet's sections take the place of the street's."""
        street = re.split(r"^(?=\[)", (self.folder / "street.ini").read_text(), flags=re.MULTILINE)
        kept = [section for section in street if section.splitlines()[0] not in text.splitlines()]
        self.write("snippet.ini", "".join(kept) + text)
        self.shell("bolo render snippet.ini -o snippet.png" + " --draw 0" * ("[vary]" in text or "[scatter" in text))

    def python(self, text: str) -> None:
        """Goes on from the page's earlier blocks."""
        self.shell('"$PYTHON" -W error -', self.python_so_far + text)
        self.python_so_far += text

    def c(self, text: str) -> None:
        whole = "int main(" in text
        self.write("main.c" if whole else "lines.c", text)
        source = "main.c" if whole else "fragment.c -DFRAGMENT='\"lines.c\"'"
        self.shell(f'cc {source} -Iinclude -Lbuild -lbolo -Wl,-rpath,"$PWD/build"\n'
                   'errors=$(./a.out 2>&1 >/dev/null); echo "$errors"; [ -z "$errors" ]')

    def c_port(self, text: str) -> None:
        """Compiled only, since it needs OpenGL to run."""
        head = '#include "port.h"\nvoid draw(Scene *scene, Report report, double seconds, float *temperatures)'
        self.shell(f"cc -fsyntax-only -xc - -I'{ROOT}/bench/gl' -I'{ROOT}/src' -Iinclude", f"{head} {{\n{text}}}\n")

    def ci_job(self, text: str) -> None:
        self.shell("\n".join(re.findall(r"^ +- (.*)", text, re.MULTILINE)))


def file_for(name: str, command: str) -> Callable[[Reader, str], object]:
    def run(reader: Reader, text: str) -> None:
        reader.write(name, text)
        reader.shell(command)
    return run


KINDS: dict[str, Callable[[Reader, str], object]] = {
    "text": lambda reader, text: None,  # a formula, or a sample of output
    "sh": Reader.shell,
    "sh picture": Reader.shell,  # see pictures.py
    "console": Reader.transcript,
    "ini": Reader.scene,
    "ini based": file_for("based.ini", "bolo info based.ini"),
    "ini mine": file_for("mine.ini", "bolo info mine.ini"),
    "ini lane": file_for("lane.ini", "bolo info lane.ini"),
    "ini traffic": file_for("traffic.ini", "bolo info traffic.ini"),
    "python": Reader.python,
    "c": Reader.c,
    "c port": Reader.c_port,
    "yaml": Reader.ci_job,
    "yaml camchain": file_for("camchain.yaml", f"{RENDER} --set sensor.calibration=camchain.yaml#cam1"),
    "lua": file_for("script.lua", "bolo console street.ini <script.lua"),
    "mtl": file_for("own.mtl", "bolo info own.mtl"),
    "cfg thermal_mats": file_for("thermal_mats.cfg", f"{RENDER} --defaults ."),
    "cfg sensors": file_for("sensors.cfg", f"{RENDER} --defaults ."),
    "csv path": file_for("drive.csv", f"{RENDER} --set 'object truck.path=drive.csv'"),
    "csv instances": file_for("copies.csv", f"{RENDER} --set 'object truck.instances=copies.csv'"),
    "csv weather": file_for("weather.csv", f"{RENDER} --set environment.weather=weather.csv --set "
                            "environment.time=2024-07-04T12:00-05:00 --set environment.longitude=-88"),
}


def example_faults(name: str, blocks: list[manual.Block], template: Path) -> Iterator[str]:
    reader = Reader(shutil.copytree(template, template.with_name(name), symlinks=True))
    for block in blocks:
        try:
            if block.kind not in KINDS:
                raise Failure(f"a block must be fenced as one of: {', '.join(KINDS)}")
            if block.runs:
                KINDS[block.kind](reader, block.text)
        except Failure as failure:
            yield f"the block at line {block.line}: {failure}"


def link_faults(page: Path) -> Iterator[str]:
    for target, anchor in manual.links(page):
        if not target.exists() or (anchor and manual.anchors(target).count(anchor) != 1):
            yield f"the link to {os.path.relpath(target, ROOT)}#{anchor} leads nowhere, or to two headings"
    if page != manual.PAGES[0] and page not in dict(manual.links(manual.PAGES[0])):
        yield "the README does not list it"


def make_goals() -> list[str]:
    """As patterns, from make's data base."""
    rules = subprocess.run(["make", "--print-data-base", "--question", "clean"], cwd=ROOT, capture_output=True,
                           text=True, env={"PATH": os.environ["PATH"]}).stdout
    return [goal.replace("%", "*") for goal in re.findall(r"^([^\s#:=%][^\s:=]*):(?!=)", rules, re.MULTILINE)]


def name_faults(page: Path, goals: list[str], helps: dict[str, str]) -> Iterator[str]:
    """Goals and options that do not exist, also in the prose and in blocks that are not run."""
    for command in manual.commands(page):
        for words in re.findall(r"\bmake((?: +[^\s&|;]+)+)", re.sub(r"'[^']*'", "", command)):
            for goal in re.findall(r" ([a-z][^\s=]*)(?!\S)", words):
                if not any(fnmatch.fnmatchcase(goal, pattern) for pattern in goals):
                    yield f"make has no goal {goal}"
        for name, words in re.findall(r"\bbolo ([a-z]+)([^&|;]*)", command):
            for option in re.findall(r" (--[a-z-]+)", words):
                if not re.search(rf"{option}\s", helps.get(name, "")):
                    yield f"bolo {name} has no option {option}"


def help_of(*command: str) -> str:
    return subprocess.check_output([PROGRAM, *command, "--help"], text=True)


def main() -> int:
    pages = [Path(name).resolve() for name in sys.argv[1:]] or manual.PAGES
    os.environ.update(REAL_PATH=os.environ["PATH"], PYTHON=sys.executable, OMP_NUM_THREADS="1")
    goals = make_goals()
    helps = {name: help_of(name) for name in re.findall(r"^  (\w+)  ", help_of(), re.MULTILINE)}
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(min(4, len(os.sched_getaffinity(0)))) as pool:
        template = Path(scratch, "template")
        stand_ins.fill(template, PROGRAM.parent)

        def of_page(page: Path) -> list[str]:
            return [*link_faults(page), *name_faults(page, goals, helps),
                    *example_faults("-".join(page.relative_to(ROOT).parts), manual.blocks(page), template)]

        def of_help(name: str) -> list[str]:
            text, example = helps[name].split("\nExample:\n")
            return list(example_faults(name, [manual.Block(text.count("\n") + 3, "sh", example, True)], template))

        jobs = {str(page.relative_to(ROOT)): pool.submit(of_page, page) for page in pages}
        if pages == manual.PAGES:
            jobs |= {f"bolo {name} --help": pool.submit(of_help, name) for name in helps}
    for name, job in jobs.items():
        for fault in job.result():
            print(f"{name}: {fault}")
    failed = sum(bool(job.result()) for job in jobs.values())
    exempt = sum(not block.runs for page in pages for block in manual.blocks(page))
    print(f"{len(jobs) - failed} passed, {failed} failed; {exempt} blocks are marked as not run")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
