"""A place in a model, so that each part can be drawn about an origin of its own."""
from dataclasses import dataclass, replace
from pathlib import Path

from ..model import Model
from ..shapes import Shape, placed
from ..vector import ORIGIN, Vec


@dataclass(frozen=True)
class Site:
    model: Model
    materials: set[str]  # Those that the model uses so far.
    origin: Vec = ORIGIN
    yaw: float = 0

    @staticmethod
    def of_new_model(name: str) -> "Site":
        return Site(Model(name, f"{name}.mtl"), set())

    def at(self, x: float = 0, y: float = 0, z: float = 0, yaw: float = 0) -> "Site":
        [[origin]] = placed([[Vec(x, y, z)]], self.origin, self.yaw)
        return replace(self, origin=origin, yaw=self.yaw + yaw)

    def add_smooth(self, material: str, *shapes: Shape) -> None:
        self.materials.add(material)
        self.model.add(material, *(placed(shape, self.origin, self.yaw) for shape in shapes))

    def add(self, material: str, *shapes: Shape) -> None:
        """Each polygon keeps its own normal, however shallow its creases."""
        for shape in shapes:
            for polygon in shape:
                self.add_smooth(material, [polygon])

    def write(self, folder: Path, library: str) -> None:
        self.model.write(folder)
        (folder / f"{self.model.name}.mtl").write_text(library, encoding="ascii")
