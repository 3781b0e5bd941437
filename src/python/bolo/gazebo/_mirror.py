"""Keeps a scene's models, and their poses, the same as a running Gazebo's."""
import copy
import functools
import operator
import os
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator
from xml.etree.ElementTree import tostring

from .._errors import BoloWarning, Error, InputError
from . import _xml
from ._poses import Pose, blend, from_message, xyz, xyzw
from ._source import Source
from ._stage import ALL_FLAGS, Body, Eye, Stage
from ._timeline import Entity, Report
from ._transport import Gazebo, NoAnswer

LinkNames = tuple[str, ...]
Chain = tuple[Entity, ...]
"""From one of the world's models down to a link, or to a model within it."""


@dataclass
class _Followed:
    body: Body
    chains: dict[LinkNames, Chain]
    rests: dict[LinkNames, list[Any]] = field(default_factory=dict)
    """The pose messages along the chain of each link that has been placed, and stood still then."""


class Mirror:
    def __init__(self, gazebo: Gazebo, stage: Stage, source: Source) -> None:
        """Loads the world's own models at once, so that their faults show before Gazebo is started."""
        self._gazebo, self._stage, self._world = gazebo, stage, source
        self._awaited = {model.name(): self._add(source, model) for model in source.models}
        self._followed: dict[Entity, _Followed] = {}
        self._known: set[Entity] = set()
        for body in self._awaited.values():
            _show(body, False)

    @property
    def eyes(self) -> list[Eye]:
        return [eye for model in self._followed.values() for eye in model.body.eyes]

    def follow_entities(self, report: Report) -> None:
        """Removes the models that the report lacks, and asks Gazebo about those that are new."""
        if report.poses.keys() == self._known:
            return
        for entity in self._followed.keys() - report.poses.keys():
            self._stage.remove(self._followed.pop(entity).body)
        try:
            if report.poses.keys() - self._known:
                self._follow_new(report)
            self._known = set(report.poses)
        except NoAnswer as error:
            warnings.warn(f"{error}; asking again", BoloWarning)

    def place(self, before: Report, after: Report, stamp: int) -> None:
        """Puts everything where it was at a time between two reports."""
        share = (stamp - before.stamp) / (after.stamp - before.stamp)
        for model in self._followed.values():
            for link, pose in _moved_links(model, before, after, share):
                self._place_link(model.body, link, pose)

    def mask_for(self, eye: Eye) -> None:
        for model in self._followed.values():
            for part in model.body.parts:
                if part.flags != ALL_FLAGS:
                    part.object.show(bool(part.flags & eye.mask))

    def _place_link(self, body: Body, link: LinkNames, link_pose: Pose) -> None:
        for part in body.parts:
            if part.link == link:
                pose = link_pose * part.pose
                part.object.set_pose(xyz(pose.pos()), quaternion=xyzw(pose))
        for eye in body.eyes:
            if eye.link == link:
                pose = link_pose * eye.pose
                self._stage.scene.move_camera(xyz(pose.pos()), quaternion=xyzw(pose), camera=eye.name)

    def _add(self, source: Source, model: Any) -> Body:
        body = self._stage.add(source, model)
        for eye in body.eyes:
            with eye.place.blamed():
                self._gazebo.advertise(eye.output)
            print(f"[camera {eye.name}] publishes on {eye.output.image_topic} and {eye.output.info_topic}", flush=True)
        return body

    def _follow_new(self, report: Report) -> None:
        arrivals = report.poses.keys() - self._followed.keys()
        new = [model for model in self._gazebo.models() if (model.id, model.name) in arrivals]
        sources = self._gazebo.model_sources() if any(model.name not in self._awaited for model in new) else {}
        for model in new:
            body = self._awaited.pop(model.name, None) or self._add_spawned(model, sources)
            _show(body, True)
            self._followed[model.id, model.name] = _Followed(body, dict(_chains(model)))

    def _add_spawned(self, model: Any, sources: dict[int, tuple[str, str]]) -> Body:
        """A fault in it must not end the images of a simulation that goes on."""
        try:
            text, _ = sources.get(model.id, ("", ""))
            if text:
                files = {_names(chain): Path(file) for chain, _ in _models_within(model)
                         if os.path.isfile(file := sources.get(chain[-1][0], ("", ""))[1])}
                source = Source(self._world.place.file.with_name("(spawned)"), _renamed(text, model.name), files)
                return self._add(source, source.models[0])
            # Gazebo withholds the SDF of a model whose <pose> is relative_to a frame, as only the world's can be.
            if self._world.world.model_name_exists(model.name):
                return self._add(self._world, self._world.world.model_by_name(model.name))
            raise InputError("Gazebo does not tell its SDF")
        except (Error, ImportError) as error:
            warnings.warn(f"the spawned model {model.name} is left out: {error}", BoloWarning)
            return Body()


def _renamed(sdf: str, name: str) -> str:
    """A model's SDF has the name that it had before it was spawned."""
    root = _xml.parse(sdf.encode(errors="replace"))
    root[0].set("name", name)
    return tostring(root, encoding="unicode")


def _show(body: Body, visible: bool) -> None:
    for part in body.parts:
        part.object.show(visible)


def _names(chain: Chain) -> LinkNames:
    return tuple(name for _, name in chain)


def _models_within(model: Any, outer: Chain = ()) -> Iterator[tuple[Chain, Any]]:
    """With itself."""
    chain = (*outer, (model.id, model.name))
    yield chain, model
    for nested in model.model:
        yield from _models_within(nested, chain)


def _chains(top: Any) -> Iterator[tuple[LinkNames, Chain]]:
    for outer, model in _models_within(top):
        for link in model.link:
            chain = (*outer, (link.id, link.name))
            yield _names(chain), chain


def _moved_links(model: _Followed, before: Report, after: Report, share: float) -> Iterator[tuple[LinkNames, Pose]]:
    """With their poses in the world. What has just been spawned stands where it was first seen."""
    for link, chain in model.chains.items():
        if not all(entity in after.poses for entity in chain):
            continue
        ends = [after.poses[entity] for entity in chain]
        starts = [before.poses.get(entity, end) for entity, end in zip(chain, ends)]
        if starts == ends == model.rests.get(link):
            continue
        # Copies, since a part of a message would keep all of it in memory.
        model.rests[link] = copy.deepcopy(ends) if starts == ends else []
        steps = (blend(from_message(start), from_message(end), share) for start, end in zip(starts, ends))
        yield link, functools.reduce(operator.mul, steps)
