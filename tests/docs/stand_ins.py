"""Fills a folder with what the manual's examples take for granted: a built checkout, and a user's own files."""
import shutil
import subprocess
from pathlib import Path

from manual import ROOT

HERE = Path(__file__).resolve().parent
MODELS = ROOT / "data/models"
SAMPLES = ROOT / "tests/determinism/files"
COPIES = {
    HERE / "street.ini": ["street.ini", "valley.ini"],
    HERE / "fragment.c": ["fragment.c"],
    ROOT / "examples/in_memory.c": ["app.c"],
    ROOT / "examples/gain_control.lua": ["script.lua", "warm_up.lua"],
    MODELS / "truck.obj": ["bus.obj", "car.obj", "suv.obj"],
    ROOT / "data/cast/person_mild_1.glb": ["person.glb"],
    ROOT / "data/town/house_hip.obj": ["house.obj"],
    ROOT / "data/town/house_hip.mtl": ["house_hip.mtl"],
    SAMPLES / "ring.glb": ["car.glb", "truck.glb"],
    SAMPLES / "heights.tif": ["dem.tif"],
    SAMPLES / "rgba.png": ["rgba.png"],
    SAMPLES / "colour.jpg": ["paint.jpg"],
    SAMPLES / "rgb.png": ["truck_heat.png", "demister.png"],
    SAMPLES / "grey.png": ["windows.png"],
}
STAND_IN_PROGRAMS = ["bin/bolo", "bin/cc", "bin/ffmpeg", "bin/make", "bin/micromamba", "bin/my-engine",
                     "bin/parallel", "bin/seq", "build/bolo", "build/bolo-gl", "my-engine", "old/bolo"]


def july_epw() -> str:
    lines = ["LOCATION,Chicago,IL,USA,made up,0,41.98,-87.92,-6.0,201.0", "DESIGN CONDITIONS,0",
             "TYPICAL/EXTREME PERIODS,0", "GROUND TEMPERATURES,0", "HOLIDAYS/DAYLIGHT SAVINGS,No,0,0,0", "COMMENTS 1,",
             "COMMENTS 2,", "DATA PERIODS,1,1,Data,Monday,7/1,7/5"]
    for day in range(1, 6):
        for hour in range(1, 25):
            sun = max(0, 800 - 130 * abs(hour - 12.5))
            lines.append(f"2024,7,{day},{hour},0,?,{20 + sun / 100},15,60,99000,0,0,380,{sun},{0.8 * sun},{0.2 * sun},"
                         "0,0,0,0,180,3,2,2,16,77777,9,999999999,20,0.1,0,88,0.2,0,0")
    return "\n".join(lines) + "\n"


def fill(folder: Path, build: Path) -> None:
    for name in "data", "examples", "include":
        shutil.copytree(ROOT / name, folder / name)
    for source in MODELS.glob("truck*"):
        shutil.copy(source, folder)
    for source, names in COPIES.items():
        for name in names:
            shutil.copy(source, folder / name)
    (folder / "Fox.gltf").write_text((SAMPLES / "worm.gltf").read_text().replace('"sway"', '"Walk"'))
    (folder / "drive.csv").write_text("time,x,y\n0,0,0\n1,5,0\n")
    (folder / "chicago.epw").write_text(july_epw())

    (folder / "bin").mkdir()
    (folder / "build").mkdir()
    (folder / "old").mkdir()
    for name in STAND_IN_PROGRAMS:
        (folder / name).symlink_to(HERE / "programs.sh")
    for library in build.glob("libbolo.*"):
        (folder / "build" / library.name).symlink_to(library)

    subprocess.run([build / "bolo", "render", "street.ini", "--temperature", "before.npy"], cwd=folder, check=True)
    shutil.copy(folder / "before.npy", folder / "after.npy")
    for name in "frame.f32", "readback.f32":
        subprocess.run(["./my-engine", "street", name], cwd=folder, check=True)
