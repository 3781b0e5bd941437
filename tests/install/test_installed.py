"""Bolo as its users get it: from the Debian package, and by `make install` from a clone."""
import gzip
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import bolo

SMALL = "--set", "camera.width=160", "--set", "camera.height=128"
STRICT = "-Wall", "-Wextra", "-Wpedantic", "-Werror"
CC = shlex.split(os.environ.get("CC", "cc"))


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package") / "root"
    subprocess.run(["dpkg-deb", "--raw-extract", os.environ["BOLO_PACKAGE"], folder], check=True)
    return folder


@pytest.fixture
def check_installation(run, root, environment, tmp_path):
    def check(prefix, libdir, **variables):
        work = tmp_path / "elsewhere"
        work.mkdir()
        options = {"cwd": work, "env": {**environment, "PKG_CONFIG_LIBDIR": str(libdir / "pkgconfig"), **variables}}

        def flags(*arguments):
            return shlex.split(run("pkg-config", *arguments, "bolo", **options))

        demo = "bolo://demo.ini"
        frame_hash = run(prefix / "bin/bolo", "render", demo, "-o", "demo.png", "--hash", *SMALL, **options)
        with bolo.Scene(root / "data/demo.ini", overrides={"camera.width": 160, "camera.height": 128}) as scene:
            assert scene.render().hash() in frame_hash
        assert (work / "demo.png").read_bytes().startswith(b"\x89PNG")

        assert flags("--modversion") == [bolo.__version__]
        example = prefix / "share/bolo/examples/in_memory.c"
        run(*CC, example, *flags("--cflags", "--libs"), "-o", "shared", **options)
        run(*CC, example, "-l:libbolo.a", "-Wl,--as-needed", *flags("--static", "--cflags", "--libs"), "-o", "static",
            **options)
        assert "[libbolo.so.2]" in run("readelf", "--dynamic", "shared", **options)
        assert "[libbolo" not in run("readelf", "--dynamic", "static", **options)
        assert run("./shared", **options) == run("./static", **options) != ""
    return check


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_symlink() or path.is_file()}


def test_the_package_works(unpacked, check_installation):
    libdir = next(unpacked.glob("usr/lib/*/libbolo.so")).parent
    check_installation(unpacked / "usr", libdir, PKG_CONFIG_SYSROOT_DIR=str(unpacked), LD_LIBRARY_PATH=str(libdir),
                       PKG_CONFIG_ALLOW_SYSTEM_CFLAGS="1", PKG_CONFIG_ALLOW_SYSTEM_LIBS="1")


def test_the_package_is_whole(unpacked, run):
    run("md5sum", "--check", "DEBIAN/md5sums", cwd=unpacked)
    assert all(path.exists() for path in unpacked.rglob("*")), "a link leads nowhere"
    assert "ldconfig" in (unpacked / "DEBIAN/triggers").read_text()
    assert ".symtab" not in run("readelf", "--sections", unpacked / "usr/bin/bolo")
    depends = run("dpkg-deb", "--field", os.environ["BOLO_PACKAGE"], "Depends")
    for package in r"libc6 \(", r"libassimp\d", r"liblua5\.4-0", "libc6-dev", "pkg-config", "libassimp-dev":
        assert re.search(package, depends)


def test_each_header_stands_alone_in_c99_and_cpp(unpacked, root, run):
    for header in root.glob("include/bolo/*.h"):
        for compiler in [*CC, "-xc", "-std=c99"], ["g++", "-xc++", "-std=c++11"]:
            run(*compiler, *STRICT, "-I", unpacked / "usr/include", "-fsyntax-only", "-",
                input=f"#include <bolo/{header.name}>\n")


def complete(run, unpacked, line, folder=None):
    script = '''source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _bolo "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'''
    return set(run("bash", "-c", script, unpacked / "usr/share/bash-completion/completions/bolo",
                   unpacked / "usr/bin/bolo", *line.split(" "), cwd=folder).split())


def test_the_man_page_and_completion_have_every_option(unpacked, run, program):
    source = gzip.decompress((unpacked / "usr/share/man/man1/bolo.1.gz").read_bytes())
    groff = subprocess.run("groff -man -ww -Tlatin1 -P-cbou -rLL=300n".split(), input=source, capture_output=True)
    assert groff.returncode == 0 and not groff.stderr
    page = groff.stdout.decode("latin-1")
    assert "/usr/share/bolo/data/demo.ini" in page and not re.search("@[A-Z]+@", page)

    commands = complete(run, unpacked, "") - {"--help", "--version"}
    assert {"render", "bench"} <= commands
    for command in commands:
        options = set(re.findall(r"^  (?:-., )?(--\S+)", program(command, "--help"), re.M))
        part = re.search(rf"^   {command}\n(.*?)^ {{0,3}}\S", page, re.M | re.S)[1]
        assert options == set(re.findall(r"^ {7}(?:-., )?(--\S+)", part, re.M))
        assert options == complete(run, unpacked, f"{command} --")


def test_completion_of_values(unpacked, run, tmp_path):
    (tmp_path / "street").mkdir()
    (tmp_path / "street.ini").touch()
    both = {"street", "street.ini"}
    for line, offered in {"re": {"render"}, "render st": both, "render --hash st": both, "render -o st": both,
                          "dataset -o st": {"street"}, "dataset --out = st": {"street"}, "render --frames ": set(),
                          "render --isa avx": {"avx2", "avx512"}}.items():
        assert complete(run, unpacked, line, tmp_path) == offered, line


def test_a_clone_installs_and_uninstalls(root, tmp_path, run, environment, commit_all, reuse_objects,
                                         check_installation):
    origin, clone, prefix, stage = (tmp_path / name for name in ("origin", "a clone", "a prefix", "a stage"))
    for folder in "data", "defaults", "docs", "examples", "include", "mk", "packaging", "src":
        shutil.copytree(root / folder, origin / folder)
    for name in ".gitignore", "Makefile", "README.md", "CHANGELOG.md":
        shutil.copy(root / name, origin)
    commit_all(origin)
    run("git", "clone", origin.as_uri(), clone, env=environment)
    reuse_objects(clone / "build")

    def make(*arguments):
        run("make", "-j2", f"PREFIX={prefix}", f"LIBDIR={prefix}/lib64", *arguments, cwd=clone, env=environment)

    make("install", f"DESTDIR={stage}")
    assert not prefix.exists()
    shutil.copytree(f"{stage}{prefix}", prefix, symlinks=True)

    own = Path(f"{stage}{prefix}/share/bolo/data/mine.ini")
    own.touch()
    make("uninstall", f"DESTDIR={stage}")
    assert files_in(stage) == {str(own.relative_to(stage))}

    for folder in origin, clone, stage:
        shutil.rmtree(folder)
    check_installation(prefix, prefix / "lib64")
