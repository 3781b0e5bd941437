"""Reads SDF and URDF through sdformat, and keeps track of where each element came from."""
import os
import warnings
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator, Optional
from xml.etree.ElementTree import Element

from .._errors import BoloWarning, Error, FileError, InputError
from . import _resources, _xml
from ._documents import Documents, model_file
from ._libraries import gz_math, sdformat
from ._poses import Pose


@dataclass(frozen=True)
class Place:
    """An element of a file, for messages and for the URIs in it."""

    file: Path
    tag: str = ""
    names: tuple[str, ...] = ()
    """Of the models and the link around it, and its own."""

    def __str__(self) -> str:
        return f"{self.file}: <{self.tag}> {'::'.join(self.names)}".rstrip() if self.tag else str(self.file)

    def inner(self, tag: str, name: str) -> "Place":
        return Place(self.file, tag, (*self.names, name))

    def warn(self, message: str) -> None:
        warnings.warn(f"{self}: {message}", BoloWarning)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Puts the place in front of errors."""
        try:
            yield
        except Error as error:
            raise type(error)(f"{self}: {error}") from None
        except sdformat.SDFErrorsException as error:
            raise InputError(f"{self}: {error.errors[0].message()}") from None
        except OSError as error:
            raise FileError(f"{self}: {error}") from None

    def find(self, uri: str, holder: str = "") -> Optional[Path]:
        """`holder` is the file that sdformat says has the URI, which differs from ours after a merging <include>."""
        files = [Path(holder)] * os.path.isfile(holder) + [self.file]
        return next(filter(None, (_resources.find(uri, file.absolute().parent) for file in files)), None)

    def require(self, tag: str, uri: str, holder: str = "") -> Optional[Path]:
        """None, after a warning, for an online file that has not been fetched."""
        path = self.find(uri, holder)
        if path is None and not _resources.is_online(uri):
            raise FileError(f"<{tag}>: {_resources.why_missing(uri)}")
        if path is None:
            self.warn(f"<{tag}> is left out: {_resources.why_missing(uri)}")
        return path


@dataclass(frozen=True)
class Link:
    sdf: Any
    place: Place
    pose: Pose
    """In the world."""
    is_static: bool


class Source:
    """A file's world, or its one model. sdformat's objects live only as long as this."""

    def __init__(self, file: Path, text: Optional[str] = None,
                 model_files: Optional[dict[tuple[str, ...], Path]] = None) -> None:
        """With `text`, that is read, and `file` only stands for it in messages and as the base of relative URIs.

        `model_files` then has the files that its models came from, by their names and those of the models around them.
        """
        self._model_files = model_files or {}
        file = model_file(file)
        if text is None and not os.path.exists(file):
            raise FileError(f"{file}: there is no such file")
        self.place = Place(file)
        self.documents = Documents(file, text)
        self._root = _load(file, self.documents.weighted_urdf() or text, self.documents.includes)
        if self._root.world_count() > 1:
            raise InputError(f"{file}: <sdf> holds {self._root.world_count()} worlds; give each its own file")
        self.world = self._root.world_by_index(0) if self._root.world_count() else None
        self.world_name = self.world.name() if self.world else "default"
        if self.world:
            self.models = children(self.world, "model")
        elif self._root.model():
            self.models = [self._root.model()]
        else:
            raise InputError(f"{file}: <sdf> holds neither a <world> nor a <model>")
        self._xml: Optional[Element] = None

    def links(self, model: Any) -> Iterator[Link]:
        """Those of one of `models`, and of the models within it."""
        return self._links_of(model, self.place, gz_math.Pose3d(), False)

    def visual_xml(self, place: Place) -> Element:
        """For what sdformat reads, but does not show to Python."""
        if self._xml is None:
            uris = [(model, model.uri()) for top in self.models for model in with_nested(top)]
            for model, _ in uris:
                model.set_uri("")  # or it would be written as an <include>
            self._xml = _xml.parse(self._root.to_string().encode())
            for model, uri in uris:
                model.set_uri(uri)
        element = self._xml[0] if self.world else self._xml
        for tag, name in zip(["model"] * (len(place.names) - 2) + ["link", "visual"], place.names):
            element = next(child for child in element.findall(tag) if child.get("name") == name)
        return element

    def _links_of(self, model: Any, outer: Place, outer_pose: Pose, is_static: bool) -> Iterator[Link]:
        names = (*outer.names, model.name())
        included = outer.find(model.uri()) if model.uri() else self._model_files.get(names)
        place = Place(model_file(included) if included else outer.file, "model", names)
        is_static = is_static or model.static()
        with place.blamed():
            pose = outer_pose * pose_of(model)
            links = [Link(link, place.inner("link", link.name()), pose * pose_of(link), is_static)
                     for link in children(model, "link")]
        yield from links
        for nested in children(model, "model"):
            yield from self._links_of(nested, place, pose, is_static)


def children(parent: Any, kind: str) -> list[Any]:
    return [getattr(parent, f"{kind}_by_index")(i) for i in range(getattr(parent, f"{kind}_count")())]


def pose_of(element: Any) -> Pose:
    """In the frame of the element around it, whatever it was given relative to."""
    return element.semantic_pose().resolve()


def with_nested(model: Any) -> Iterator[Any]:
    yield model
    for nested in children(model, "model"):
        yield from with_nested(nested)


def _load(file: Path, text: Optional[str], includes: dict[str, Path]) -> Any:
    def find_include(uri: str) -> str:
        return str(includes.get(uri.strip()) or _resources.find(uri, file.absolute().parent) or "")

    config, root = sdformat.ParserConfig(), sdformat.Root()
    config.set_find_callback(find_include)
    try:
        if text is None:
            root.load(str(file.absolute()), config)
        else:
            root.load_sdf_string(text, config)
    except sdformat.SDFErrorsException as failure:
        _judge(failure.errors, file)
    return root


def _judge(errors: list[Any], file: Path) -> None:
    """Raises, unless all that is wrong is that online models have not been fetched."""
    faults = []
    for error in errors:
        is_in_file = os.path.isfile(error.file_path() or "")  # and not in a text that was made from one
        where = error.file_path() if is_in_file else str(file)
        where += f":{error.line_number()}" if is_in_file and error.line_number() else ""
        where += f": {error.xml_path()}" if error.xml_path() else ""
        uri = error.message().partition("Unable to find uri[")[2][:-1]
        if _resources.is_online(uri):
            warnings.warn(f"{where}: the model is left out: {_resources.why_missing(uri)}", BoloWarning)
        else:
            faults.append(f"{where}: {_resources.why_missing(uri) if uri else error.message()}")
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
