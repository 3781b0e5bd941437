"""The road vehicles of the cast.

Motor vehicles are drawn as on a body plan, with x counted back from the nose, and are turned to face +x when done.
"""
from pathlib import Path

from .assembly import make_vehicle
from .bicycle import write_bicycle
from .kinds import KINDS


def write_vehicles(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for model, materials in map(make_vehicle, KINDS):
        model.write(folder)
        (folder / f"{model.name}.mtl").write_text(materials, encoding="ascii")
    write_bicycle(folder)
