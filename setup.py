"""Builds libbolo.so with make and puts it in the package, with the data. The rest is in pyproject.toml."""
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent


def make_library(build: Path) -> Path:
    if not shutil.which("make"):
        raise SystemExit("Missing packages, by their Debian names: make")
    library = build / "libbolo.so"
    command = ["make", "--silent", f"--jobs={len(os.sched_getaffinity(0))}", "NO_INSTALL=1", f"BUILD={build}"]
    if subprocess.run([*command, str(library)], cwd=ROOT, env={"CFLAGS": "-O2", **os.environ}).returncode:
        raise SystemExit("Bolo's library was not built; the cause is above")
    return library


class BuildLibrary(build_ext):
    def get_ext_filename(self, name: str) -> str:
        """It is loaded through ctypes, so it is not named for one version of Python."""
        return os.path.join(*name.split(".")) + ".so"

    def build_extension(self, extension: Extension) -> None:
        target = Path(self.build_lib, self.get_ext_filename(extension.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as temporary:
            shutil.copy(make_library(Path(os.environ.get("BOLO_BUILD") or temporary).resolve()), target)
        shutil.copytree(ROOT / "data", target.parent / "share/bolo/data", dirs_exist_ok=True)


setup(ext_modules=[Extension("bolo.libbolo", sources=[])], cmdclass={"build_ext": BuildLibrary})
