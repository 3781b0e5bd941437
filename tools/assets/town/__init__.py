"""The buildings, street furniture, plants and land of data/town.ini."""
from pathlib import Path

from .barriers import BARRIERS
from .buildings import BUILDINGS
from .furniture import FURNITURE
from .land import write_land
from .materials import material_library
from .plants import PLANTS
from .poles import POLES
from .site import Site


def write_town(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_land(folder)
    for name, building in BUILDINGS.items():
        site = Site.of_new_model(name)
        building.build(site)
        site.write(folder, material_library(site.materials, building.finishes))
    for name, build in (POLES | FURNITURE | BARRIERS | PLANTS).items():
        site = Site.of_new_model(name)
        build(site)
        site.write(folder, material_library(site.materials, {}))
