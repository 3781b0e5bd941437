"""The ctypes declarations against the public headers, as the C compiler reads them."""
import ctypes
import os
import re
import shlex
import subprocess
import sys
import typing

import pytest

import bolo
from bolo import _errors, _library

# Keys and lists do the work of all but the last, which is for the C programs that are being judged.
NOT_BOUND = {"bolo_set_numbers", "bolo_set_thermal_params", "bolo_set_ir_params", "bolo_enable_thermal_autogain",
             "bolo_enable_thermal_scientific_mode", "bolo_find_object", "bolo_compare"}
STRUCTS = {name: item for name, item in vars(_library).items() if hasattr(item, "_fields_")}
C_NAMES = {None: "void", ctypes.c_bool: "bool", ctypes.c_int: "int", ctypes.c_uint8: "uint8_t",
           ctypes.c_uint16: "uint16_t",
           ctypes.c_uint32: "uint32_t", ctypes.c_uint64: "uint64_t", ctypes.c_float: "float", ctypes.c_double: "double",
           ctypes.c_char_p: "char *", ctypes.c_void_p: "void *",
           _library.bolo_warning_handler: "bolo_warning_handler *"}
CC = shlex.split(os.environ.get("CC", "cc"))


@pytest.fixture
def header(root):
    text = "".join((root / "include/bolo" / name).read_text() for name in ("bolo.h", "inspect.h"))
    return re.sub(r"//.*|#include <bolo/.*", "", text)


def c_type(kind):
    if kind in C_NAMES:
        return C_NAMES[kind]
    if issubclass(kind, ctypes.Array):
        return f"{c_type(kind._type_)}[{kind._length_}]"
    return kind.__name__ if kind in STRUCTS.values() else c_type(kind._type_) + "*"


def assert_in_c(run, header, claims):
    # ctypes knows neither const nor opaque types, and takes a status as an int.
    header = re.sub(r"\bconst\b", "", header).replace("struct bolo_renderer", "void")
    header = re.sub(r"\bbolo_(status|output)\b(?= )(?! \{)", "int", header)
    source = header + "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims)
    run(*CC, "-fsyntax-only", "-xc", "-", input=source)


def same_type(expression, kind):
    return f"__builtin_types_compatible_p(__typeof__({expression}), {kind})"


def test_structs_have_the_headers_members_types_and_offsets(run, header):
    bodies = dict(re.findall(r"typedef struct (\w+) \{(.*?)\}", header, re.DOTALL))
    assert set(bodies) - set(STRUCTS) == {"bolo_compare_def", "bolo_comparison"}
    claims = []
    for name, struct in STRUCTS.items():
        assert re.findall(r"(\w+)(?:\[\d+\])?[,;]", bodies[name]) == [member for member, _ in struct._fields_]
        claims.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
        for member, kind in struct._fields_:
            claims.append(f"offsetof({name}, {member}) == {getattr(struct, member).offset}")
            claims.append(same_type(f"(({name} *)0)->{member}", c_type(kind)))
    assert_in_c(run, header, claims)


def test_calls_have_the_headers_types(run, header):
    assert set(re.findall(r"^BOLO_API [^(]*?(\w+)\(", header, re.MULTILINE)) == set(_library.CALLS) | NOT_BOUND
    assert_in_c(run, header, [same_type(name, f"{c_type(result)} ({', '.join(map(c_type, arguments)) or 'void'})")
                              for name, (result, *arguments) in _library.CALLS.items()])


def test_enums_and_the_version_are_the_headers(header):
    statuses = {"INPUT": bolo.InputError, "FILE": bolo.FileError, "LIMIT": bolo.LimitError,
                "MEMORY": bolo.OutOfMemoryError, "UNSUPPORTED": bolo.UnsupportedError}
    assert _errors.BY_STATUS == dict(enumerate(map(statuses.get, re.findall(r"BOLO_ERROR_(\w+)", header)), 1))
    assert _library.OUTPUTS == typing.get_args(bolo.Output)
    assert _library.OUTPUTS == tuple(name.lower() for name in re.findall(r"BOLO_OUTPUT_(\w+)", header))
    assert f'#define BOLO_VERSION "{bolo.__version__}"' in header


def test_the_limit_on_objects_is_the_librarys(root, run):
    run(*CC, "-fsyntax-only", "-xc", "-", "-I", root / "src", "-I", root / "include",
        input=f'#include "base/limits.h"\n_Static_assert(LIMIT_OBJECTS == {_library.LIMIT_OBJECTS}, "");')


def test_a_missing_library_or_another_version_is_an_import_error(run, tmp_path):
    other = tmp_path / "other.so"
    run(*CC, "-shared", "-fPIC", "-xc", "-", "-o", other, input='const char *bolo_version(void) { return "0.0.9"; }')
    for path, words in (other, "is Bolo 0.0.9, but the Python package is"), (tmp_path / "no.so", "set BOLO_LIBRARY"):
        done = subprocess.run([sys.executable, "-c", "import bolo"], env={**os.environ, "BOLO_LIBRARY": str(path)},
                              capture_output=True, text=True)
        assert "ImportError" in done.stderr and words in done.stderr
