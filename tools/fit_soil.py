"""Fits the template dry_soil to measured ground through `bolo render`, and plots the error that is left.

    python3 -m tools.fit_soil build/bolo docs/images/dry_soil.svg july.csv september.csv may.csv

Each file is hourly weather with a column measured_surface_temperature. Each is left out of a fit in turn, and the
plot is of the fit that left out the last. Hours that lack a reading do not count. The conductivity comes out below
bare dry soil's 0.25, since a station's sensor also sees litter and scrub.
"""
import argparse
import csv
import math
import struct
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from statistics import fmean

from tools.fit_soil_plot import Day, draw

SCENE = """[environment]
model = physical
weather = "{weather}"
time = {time}
latitude = {latitude}
longitude = {longitude}
[camera]
position = 0 0 2
width = 1
height = 1
[object ground]
model = plane
scale = 100
[material ground]
thermal = dry_soil
unevenness = 0
"""
FIRST_GUESS = {"conductivity": 0.2, "convection": 1.2, "evaporation": 0.3}
# A radiometer's reading lies between these two, by how far it was corrected for emissivity, so both are fitted.
OUTPUTS = ("temperature", "surface-temperature")
ROUNDS = 4
NUDGE = 0.02

Soil = tuple[float, ...]  # in the order of FIRST_GUESS


@dataclass(frozen=True)
class Reading:
    hour: int  # since the file's first row
    solar_hour: int
    is_night: bool
    air: float
    ground: float


@dataclass(frozen=True, eq=False)
class Month:
    path: Path
    start: str
    latitude: float
    longitude: float
    readings: list[Reading]


def read_month(path: Path, latitude: float, longitude: float) -> Month:
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    start = datetime.fromisoformat(rows[0]["time"])
    readings = []
    for row in rows:
        cells = [row[name] for name in ("global_horizontal", "air_temperature", "measured_surface_temperature")]
        if all(cells):
            sunshine, air, ground = map(float, cells)
            time = datetime.fromisoformat(row["time"]).timestamp()
            solar_hour = int((time / 3600 + longitude / 15) % 24)
            readings.append(Reading(round((time - start.timestamp()) / 3600), solar_hour, sunshine == 0, air, ground))
    return Month(path, rows[0]["time"], latitude, longitude, readings)


def keys_of(soil: Soil) -> list[str]:
    return [f"{key} = {value}" for key, value in zip(FIRST_GUESS, soil)]


@cache
def render(program: Path, month: Month, soil: Soil) -> dict[str, list[float]]:
    """Each output at each reading."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scene = SCENE.format(weather=month.path.resolve(), time=month.start, latitude=month.latitude,
                             longitude=month.longitude)
        (folder / "scene.ini").write_text(scene + "\n".join(keys_of(soil)))
        options = [word for output in OUTPUTS for word in (f"--{output}", f"{output}%d.npy")]
        subprocess.run([program.resolve(), "render", "scene.ini", "--threads", "1", "--fps", repr(1 / 3600),
                        "--frames", str(month.readings[-1].hour + 1), *options], cwd=folder, check=True)
        return {output: [struct.unpack("<f", (folder / f"{output}{reading.hour}.npy").read_bytes()[-4:])[0]
                         for reading in month.readings] for output in OUTPUTS}


def errors(program: Path, months: Sequence[Month], soil: Soil, outputs: Sequence[str] = OUTPUTS) -> list[float]:
    return [model - reading.ground for month in months for output in outputs
            for model, reading in zip(render(program, month, soil)[output], month.readings)]


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    return math.fsum(x * y for x, y in zip(a, b))


def least_squares(columns: Sequence[Sequence[float]], target: Sequence[float]) -> list[float]:
    rows = [[dot(a, b) for b in (*columns, target)] for a in columns]
    for i in range(len(rows)):
        pivot = [cell / rows[i][i] for cell in rows[i]]
        rows = [pivot if k == i else [cell - row[i] * part for cell, part in zip(row, pivot)]
                for k, row in enumerate(rows)]
    return [row[-1] for row in rows]


def fit(program: Path, months: Sequence[Month]) -> Soil:
    """Gauss and Newton's method, in the logarithms, which keeps the constants positive."""
    soil = tuple(FIRST_GUESS.values())
    for _ in range(ROUNDS):
        left = errors(program, months, soil)
        nudged = [(*soil[:i], value * math.exp(NUDGE), *soil[i + 1:]) for i, value in enumerate(soil)]
        slopes = [[(new - old) / NUDGE for new, old in zip(errors(program, months, other), left)] for other in nudged]
        soil = tuple(value * math.exp(-step) for value, step in zip(soil, least_squares(slopes, left)))
    return tuple(round(value, 2) for value in soil)


def root_mean_square(values: Sequence[float]) -> float:
    return math.sqrt(dot(values, values) / len(values))


def score(program: Path, month: Month, soil: Soil, output: str) -> str:
    left = errors(program, [month], soil, [output])
    bias = fmean(error for error, reading in zip(left, month.readings) if reading.is_night)
    return f"{root_mean_square(left):.2f} K RMS, night bias {bias:+.2f} K"


def mean_day(program: Path, month: Month, soil: Soil, role: str) -> Day:
    pairs = list(zip(render(program, month, soil)[OUTPUTS[0]], month.readings))
    hours = [[pair for pair in pairs if pair[1].solar_hour == hour] for hour in range(24)]
    left = [[model - reading.ground for model, reading in hour] for hour in hours]
    return Day(f"{datetime.fromisoformat(month.start):%B}, {role}", score(program, month, soil, OUTPUTS[0]),
               [fmean(model - reading.air for model, reading in hour) for hour in hours],
               [fmean(hour) for hour in left], [root_mean_square(hour) for hour in left])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path, help="the bolo program")
    parser.add_argument("plot", type=Path, help="the SVG file to write")
    parser.add_argument("files", type=Path, nargs="+", help="two or more CSV files")
    parser.add_argument("--site", type=float, nargs=2, default=(40.24, -108.97), metavar=("LATITUDE", "LONGITUDE"))
    parser.add_argument("--credit", default="NOAA U.S. Climate Reference Network, Dinosaur, Colorado, 2013")
    arguments = parser.parse_args()
    if len(arguments.files) < 2:
        parser.error("give at least one file to fit on and one to check on")

    months = [read_month(path, *arguments.site) for path in arguments.files]
    for left_out in months:
        soil = fit(arguments.program, [month for month in months if month is not left_out])
        print(f"without {left_out.path.name}: {', '.join(keys_of(soil))}")
        for month in months:
            for output in OUTPUTS:
                print(f"    {month.path.name}, {output}: {score(arguments.program, month, soil, output)}")
    days = [mean_day(arguments.program, month, soil, "checked" if month is months[-1] else "fitted")
            for month in months]
    arguments.plot.write_text(draw(days, arguments.credit), encoding="utf-8")


if __name__ == "__main__":
    main()
