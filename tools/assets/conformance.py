"""The textures of the conformance set. All but the swatches hold only 0 and 1, which sRGB decoding leaves alone."""
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from .png import Pixel, write_png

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


def _write_bc1(path: Path, bolo: Path) -> None:
    """Each block runs from black to white, so that it has both endpoints and both entries between them."""
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "ramps.png")
        write_png(source, [[[(x + y * (1 + x // 4)) % 4 / 3] * 3 for x in range(8)] for y in range(8)])
        subprocess.run([bolo, "texture", source, "-o", path], check=True)


def write_conformance(folder: Path, bolo: Path) -> None:
    images = {
        "channels": _swatches([[float(channel == i) for channel in range(4)] for i in range(4)]),
        "levels": _swatches([[grey] * 4 for grey in _GREYS]),
        "greys": _swatches([[grey] * 3 for grey in _GREYS]),
        "white_grey": _swatches([[1]] * 4),
        "white_rgb": _swatches([[1] * 3] * 4),
        "letter": _pattern(8, lambda x, y: _LETTER[y][x] == "#"),
        "chequers": _pattern(64, _in_chequers),
    }
    for name, rows in images.items():
        write_png(folder / f"{name}.png", rows)
    _write_bc1(folder / "ramps.dds", bolo)
