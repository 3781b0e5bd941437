"""Writes grey, RGB and RGBA PNG files."""
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path

Pixel = Sequence[float]  # one channel, three or four, from 0 to 1

_COLOUR_TYPES = {1: 0, 3: 2, 4: 6}  # by the number of channels
_FILTER_UP = b"\x02"


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def write_png(path: Path, rows: Sequence[Sequence[Pixel]], bits: int = 8) -> None:
    """Rows run from the top. `bits` is 8 or 16."""
    top = 2 ** bits - 1
    width, channels = len(rows[0]), len(rows[0][0])
    layout = struct.Struct(f">{width * channels}{'B' if bits == 8 else 'H'}")
    filtered, above = bytearray(), bytes(layout.size)
    for row in rows:
        line = layout.pack(*(round(top * min(1, max(0, value))) for pixel in row for value in pixel))
        filtered += _FILTER_UP + bytes((a - b) & 255 for a, b in zip(line, above))
        above = line
    header = struct.pack(">IIBBBBB", width, len(rows), bits, _COLOUR_TYPES[channels], 0, 0, 0)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header) + _chunk(b"IDAT", zlib.compress(filtered, 9))
                     + _chunk(b"IEND", b""))
