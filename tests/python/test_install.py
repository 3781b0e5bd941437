"""pip itself, on a git repository of the working tree."""
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bolo


@pytest.fixture
def checkout(root, tmp_path):
    copy = tmp_path / "a checkout"
    built = shutil.ignore_patterns("*.so", "*.egg-info", "__pycache__")
    for folder in "data", "defaults", "include", "mk", "src":
        shutil.copytree(root / folder, copy / folder, ignore=built)
    (copy / "docs").mkdir()
    for name in "Makefile", "MANIFEST.in", "docs/python.md", "pyproject.toml", "setup.py":
        shutil.copy(root / name, copy / name)
    return copy


def test_pip_installs_from_a_git_url(checkout, environment, tmp_path, run, valley, commit_all, reuse_objects):
    commit_all(checkout)
    build, venv = tmp_path / "build", tmp_path / "venv"
    reuse_objects(build)
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", venv)
    run(venv / "bin/python", "-m", "pip", "install", "--no-build-isolation", "--no-index", "--no-cache-dir",
        "--disable-pip-version-check", f"git+{checkout.as_uri()}", env={**environment, "BOLO_BUILD": str(build)})
    assert not (build / "bolo").exists()
    shutil.rmtree(checkout)
    shutil.rmtree(build)

    script = "import bolo, sys; print(bolo.Scene(sys.argv[1]).render().hash(), bolo.__path__[0], sep='\\n')"
    frame_hash, package = run(venv / "bin/python", "-c", script, valley, env=environment, cwd=tmp_path).splitlines()
    assert frame_hash == bolo.Scene(valley).render().hash()
    run(venv / "bin/python", "-c", "import bolo; bolo.Scene('bolo://demo.ini')", env=environment, cwd=tmp_path)
    for command in "bolo.gazebo", "bolo.ros":  # which need their libraries only to do some work
        assert "usage" in run(venv / "bin/python", "-m", command, "--help", env=environment, cwd=tmp_path)
    assert venv in Path(package).parents and Path(package, "py.typed").exists()
    assert Path(f"{package}-{bolo.__version__}.dist-info").exists()


def test_the_build_names_missing_packages(checkout, environment, tmp_path):
    done = subprocess.run([sys.executable, "setup.py", "build_ext"], cwd=checkout, capture_output=True, text=True,
                          env={**environment, "PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""})
    assert done.returncode != 0 and "Missing packages, by their Debian names: libassimp-dev" in done.stderr
    assert "Installing" not in done.stdout + done.stderr
