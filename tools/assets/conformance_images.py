"""The images of the conformance set. Those that isolate a rule hold only 0 and 1, or flat swatches."""
import math
import struct
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from .png import Pixel, write_png
from .vector import bell, ramp

_LETTER = ("........", ".#####..", ".#......", ".####...", ".#......", ".#......", ".#......", "........")
_GREYS = (32 / 255, 96 / 255, 128 / 255, 208 / 255)


def _swatches(colours: Sequence[Pixel]) -> list[list[Pixel]]:
    """Four blocks of 4x4 texels in a row, which swatches.obj reads at their centres."""
    return [[colours[x // 4] for x in range(16)]] * 4


def _pattern(size: int, is_set: Callable[[int, int], bool]) -> list[list[Pixel]]:
    """The same in all four channels, so that their order does not count."""
    return [[[float(is_set(x, y))] * 4 for x in range(size)] for y in range(size)]


def _in_chequers(x: int, y: int) -> bool:
    """Each quarter has squares of its own size, and so fades at its own mip level."""
    side = 1 << (x // 32 + 2 * (y // 32))
    return (x // side + y // side) % 2 == 1


def _painted(width: int, height: int, paint: Callable[[int, int], Pixel]) -> list[list[Pixel]]:
    return [[paint(x, y) for x in range(width)] for y in range(height)]


def _quilt(x: int, y: int) -> Pixel:
    """Four channels that have nothing in common, and no symmetry."""
    return [(a * x + b * y + x * y + b) % 7 / 6 for a, b in ((1, 3), (5, 2), (3, 6), (2, 4))]


def _cover(x: int, y: int) -> Pixel:
    """Fields of road, grass, water and dirt. Toward the north-east they are smaller, and fade at lower mip levels."""
    column, row = x // (8 >> x // 22), y // (1 << y // 12)
    return [(0.9, 0.1, 0), (0, 0, 0), (0, 0, 1), (0.2, 0.5, 0.1), (0, 1, 0)][(column + 2 * row) % 5]


def _forest(x: int, y: int) -> Pixel:
    """Denser toward the south, with rides that are wide in the west and fine in the east."""
    return [(0.4 + 0.6 * y / 31) * (x // (32 >> x // 86) % 2)]


def _ridge(x: int, y: int) -> Pixel:
    """A steep ridge in the west that falls away to the north, and a pond in the south-east."""
    return [0.1 + 0.9 * bell(x - 7 - y / 8, 3.5) * ramp(2, 14, y) - 0.1 * bell(math.hypot(x - 25, y - 25), 4)]


def _write_flat_levels(path: Path) -> None:
    """An uncompressed DDS file of 32x32 whose mip levels are white and black by turns, as no filter would make them."""
    levels = [bytes([255 * (1 - level % 2)]) * (4 << 2 * (5 - level)) for level in range(6)]
    pixel_format = struct.pack("<8I", 32, 0x41, 0, 32, 0xff, 0xff00, 0xff0000, 0xff000000)
    header = struct.pack("<4s7I44x32s5I", b"DDS ", 124, 0x2100f, 32, 32, 128, 0, 6, pixel_format, 0x401008, 0, 0, 0, 0)
    path.write_bytes(header + b"".join(levels))


def _write_bc1(path: Path, bolo: Path) -> None:
    """Each block runs from black to white, so that it has both endpoints and both entries between them."""
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "ramps.png")
        write_png(source, [[[(x + y * (1 + x // 4)) % 4 / 3] * 3 for x in range(8)] for y in range(8)])
        subprocess.run([bolo, "texture", source, "-o", path], check=True)


def write_conformance_images(folder: Path, bolo: Path) -> None:
    images = {
        "channels": _swatches([[float(channel == i) for channel in range(4)] for i in range(4)]),
        "levels": _swatches([[grey] * 4 for grey in _GREYS]),
        "greys": _swatches([[grey] * 3 for grey in _GREYS]),
        "white_grey": _swatches([[1]] * 4),
        "white_rgb": _swatches([[1] * 3] * 4),
        "letter": _pattern(8, lambda x, y: _LETTER[y][x] == "#"),
        "chequers": _pattern(64, _in_chequers),
        "quilt": _painted(4, 4, _quilt),
        "quilt_grey": _painted(8, 2, lambda x, y: _quilt(x, y)[1:2]),
        "quilt_odd": _painted(21, 13, lambda x, y: _quilt(x, y)[:3]),
        "cover": _painted(64, 48, _cover),
        "forest": _painted(512, 32, _forest),
    }
    for name, rows in images.items():
        write_png(folder / f"{name}.png", rows)
    write_png(folder / "faint.png", _swatches([[steps / 1200] for steps in (2, 7, 12, 17)]), bits=16)
    write_png(folder / "ridge.png", _painted(33, 33, _ridge), bits=16)
    _write_flat_levels(folder / "flat_levels.dds")
    _write_bc1(folder / "ramps.dds", bolo)
