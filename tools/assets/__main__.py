"""Writes the generated files under the data folder."""
import argparse
import subprocess
import tempfile
from pathlib import Path

from .conformance_images import write_conformance_images
from .conformance_models import write_conformance_models
from .figures import write_figures
from .houses import HOUSES, house_materials, make_house
from .people import POSES, make_person
from .props import make_fence, make_pole
from .roadside import write_roadside
from .site_plan import SitePlan
from .town import write_town
from .truck import make_truck
from .valley import write_valley
from .vehicles import write_vehicles


def _write_truck(folder: Path, bolo: Path) -> None:
    truck = make_truck()
    truck.write(folder)
    with tempfile.TemporaryDirectory() as scratch:
        thermal = Path(scratch, "thermal.png")
        truck.write_maps(thermal, folder / "truck_albedo.png")
        subprocess.run([bolo, "texture", thermal, "-o", folder / "truck_thermal.dds"], check=True)


def write_models(folder: Path, bolo: Path) -> None:
    _write_truck(folder, bolo)
    for model in [*map(make_house, HOUSES), *map(make_person, POSES)]:
        model.write(folder)
        model.write_maps(folder / f"{model.name}_thermal.png")
    for house in HOUSES:
        (folder / f"{house.name}.mtl").write_text(house_materials(house), encoding="ascii")
    for model in (make_pole(), make_fence()):
        model.write(folder)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tools.assets", description=__doc__)
    parser.add_argument("bolo", type=Path, help="the program, which compresses thermal maps")
    parser.add_argument("data", type=Path, help="the folder that holds demo.ini")
    arguments = parser.parse_args()
    plan = SitePlan(arguments.data / "demo.ini")
    write_models(arguments.data / "models", arguments.bolo.resolve())
    write_vehicles(arguments.data / "cast")
    write_figures(arguments.data / "cast")
    write_town(arguments.data / "town")
    write_valley(plan, arguments.data / "valley")
    write_roadside(plan, arguments.data / "valley")
    write_conformance_images(arguments.data / "conformance" / "assets", arguments.bolo.resolve())
    write_conformance_models(arguments.data / "conformance" / "assets")


if __name__ == "__main__":
    main()
