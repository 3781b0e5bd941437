"""Cuts a labelled folder into crops of background, people and vehicles. One rule serves made and real frames."""
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

Array = NDArray[Any]

BACKGROUND, PERSON, VEHICLE = range(3)
KINDS = {**dict.fromkeys(("person", "pedestrian"), PERSON),
         **dict.fromkeys(("car", "truck", "van", "bus", "vehicle", "suv", "pickup"), VEHICLE)}
SIDE, PADDED = 32, 40  # pixels of the network's input, and of a stored crop, which has room to jitter
CONTEXT = 1.3  # the input's side over the box's longer one
LEAST_SIZE, MOST_OCCLUDED = 20, 0.5  # of a box that counts
BACKGROUNDS = 40  # for each frame
FRAMES = 200  # at most, to train on


class Box(NamedTuple):
    """One that does not count has the kind BACKGROUND, and only keeps the backgrounds off."""
    kind: int
    x: float
    y: float
    width: float
    height: float


class Square(NamedTuple):
    x: float  # of its middle
    y: float
    side: float
    kind: int


class Crops(NamedTuple):
    pictures: Array
    kinds: Array
    frames: Array  # the number of each one's


Frame = tuple[Image.Image, list[Box]]


def read_frames(folder: Path) -> Iterator[Frame]:
    coco = json.loads((folder / "coco.json").read_bytes())
    kinds = {category["id"]: KINDS.get(category["name"].lower(), BACKGROUND) for category in coco["categories"]}
    boxes: dict[int, list[Box]] = {}
    for label in coco["annotations"]:
        kind = kinds[label["category_id"]] if label.get("occluded_share", 0) <= MOST_OCCLUDED else BACKGROUND
        boxes.setdefault(label["image_id"], []).append(Box(kind, *label["bbox"]))
    for image in coco["images"]:
        yield Image.open(folder / image["file_name"]).convert("L"), boxes.get(image["id"], [])


def blob_frames() -> Iterator[Frame]:
    """The floor: ellipses and rectangles on noise."""
    random = np.random.RandomState(7)
    frequency = np.hypot(np.fft.fftfreq(512, 1)[:, None], np.fft.rfftfreq(640, 1))
    frequency[0, 0] = 1
    for _ in range(FRAMES):
        noise = np.fft.irfft2(np.fft.rfft2(random.randn(512, 640)) / frequency ** random.uniform(1, 1.6))
        noise = 100 + (noise - noise.mean()) / noise.std() * random.uniform(10, 35)
        image, boxes = Image.fromarray(np.clip(noise, 0, 255).astype("u1")), []
        pen = ImageDraw.Draw(image)
        for kind in 4 * [PERSON] + 3 * [VEHICLE]:
            size = 20 * 6 ** random.rand()
            width, height = (size * random.uniform(0.25, 0.5), size) if kind == PERSON else \
                (size, size * random.uniform(0.45, 1))
            x, y = random.uniform(0, 640 - width), random.uniform(0, 512 - height)
            boxes.append(Box(kind, x, y, width, height))
            if kind == PERSON:
                pen.ellipse((x, y, x + width, y + height), fill=random.randint(150, 256))
            else:
                pen.rectangle((x, y, x + width, y + height), fill=random.randint(30, 256))
        seen = np.asarray(image.filter(ImageFilter.GaussianBlur(0.8))) + 2 * random.randn(512, 640)
        yield Image.fromarray(np.clip(seen, 0, 255).astype("u1")), boxes


def _box_means(image: Array, x: Array, y: Array, width: Array, height: Array) -> Any:
    sums = np.pad(image.astype("f8").cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    left, right = (np.clip(np.round(x + side * width / 2), 0, image.shape[1]).astype(int) for side in (-1, 1))
    top, bottom = (np.clip(np.round(y + side * height / 2), 0, image.shape[0]).astype(int) for side in (-1, 1))
    total = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    return total / ((right - left) * (bottom - top))


def _backgrounds(pixels: Array, boxes: list[Box], random: np.random.RandomState) -> list[Square]:
    """Of 20 to 120 pixels, off every box: a third each of the hottest upright blobs, the busiest places and any."""
    side = LEAST_SIZE * 6 ** (random.rand(3000) ** 1.5)
    x, y = random.uniform(side / 2, pixels.shape[1] - side / 2), random.uniform(side / 2, pixels.shape[0] - side / 2)
    is_clear = np.ones(len(side), bool)
    for box in boxes:
        across = np.clip(np.minimum(x + side / 2, box.x + box.width) - np.maximum(x - side / 2, box.x), 0, None)
        down = np.clip(np.minimum(y + side / 2, box.y + box.height) - np.maximum(y - side / 2, box.y), 0, None)
        is_clear &= across * down <= 0.15 * np.minimum(box.width * box.height, side * side)
    side, x, y = side[is_clear], x[is_clear], y[is_clear]

    hot = _box_means(pixels, x, y, 0.35 * side, side) - _box_means(pixels, x, y, CONTEXT * side, CONTEXT * side)
    busy = _box_means(np.hypot(*np.gradient(pixels)), x, y, side, side)
    orders = np.argsort(-hot, kind="stable"), np.argsort(-busy, kind="stable"), np.arange(len(side))
    taken: list[Square] = []
    is_free = np.ones(len(side), bool)
    for third, order in enumerate(orders, 1):
        while len(taken) < BACKGROUNDS * third // 3 and is_free.any():
            best = order[is_free[order].argmax()]
            taken.append(Square(x[best], y[best], side[best], BACKGROUND))
            is_free &= np.hypot(x - x[best], y - y[best]) > 0.5 * np.minimum(side, side[best])
    return taken


def cut_crops(source: str) -> Crops:
    """`source` is a folder with a coco.json, or `blobs`."""
    rows, margin = [], 160
    for number, (image, boxes) in enumerate(blob_frames() if source == "blobs" else read_frames(Path(source))):
        pixels = np.asarray(image, "f4")
        padded = Image.fromarray(np.pad(pixels, margin, "edge"))
        squares = [Square(x + width / 2, y + height / 2, max(width, height), kind)
                   for kind, x, y, width, height in boxes if kind != BACKGROUND and max(width, height) >= LEAST_SIZE]
        for x, y, side, kind in squares + _backgrounds(pixels, boxes, np.random.RandomState(number)):
            half = side * CONTEXT * PADDED / SIDE / 2
            window = x - half + margin, y - half + margin, x + half + margin, y + half + margin
            if min(window) >= 0 and window[2] <= padded.width and window[3] <= padded.height:
                rows.append((np.asarray(padded.resize((PADDED, PADDED), Image.BILINEAR, box=window)), kind, number))
    pictures, kinds, frames = zip(*rows)
    return Crops(np.array(pictures, "f2"), np.array(kinds), np.array(frames))
