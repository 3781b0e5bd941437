"""The cast's people and animals: skinned, animated models that stand on z = 0 and face +x."""
from pathlib import Path

from .animal import make_animal
from .glb import write_glb
from .people import PEOPLE
from .person import make_person
from .species import SPECIES


def write_figures(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, person in PEOPLE.items():
        write_glb(folder / f"person_{name}.glb", make_person(person))
    for name, species in SPECIES.items():
        write_glb(folder / f"{name}.glb", make_animal(species))
