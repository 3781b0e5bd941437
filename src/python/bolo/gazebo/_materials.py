"""How a visual's material and its thermal plugin become Bolo's keys."""
from pathlib import Path
from typing import Any

from .._errors import InputError
from . import _resources
from ._keys import Keys, celsius, numbers
from ._libraries import sdformat
from ._plugins import find_plugin, read_number
from ._source import Place

# A black body so thin, and so tied to what is behind it, that it has its `interior_temperature` in any weather.
# Unlike a `fixed` surface, it takes heat sources, and the terrain can be made of it.
_SKIN: Keys = {"emissivity": "1", "absorptivity_black": "0", "absorptivity_white": "0", "conductivity": "10000",
               "heat_capacity": "1000", "thickness": "1e-05", "back_transfer": "10000", "evaporation": "0",
               "convection": "0.1", "unevenness": "0"}


def heat_keys(visual: Any, place: Place, ambient: float) -> tuple[Keys, Keys]:
    """Those of the material and of the object, or none if the visual has no temperature. `ambient` is in kelvin."""
    plugin = find_plugin(visual, "thermal")
    if plugin is None:
        return {}, {}
    signature = plugin.findtext("heat_signature")
    if signature is not None:
        image = place.require("heat_signature", signature)
        low, high = sorted(max(read_number(plugin, tag, ambient), 0) for tag in ("min_temp", "max_temp"))
        # The map's red is the share of a point that the source takes from the interior.
        material: Keys = {"surface": "object", **_SKIN, "interior_temperature": celsius(low)}
        return ({**material, "thermal_map": image}, {"internal_temperature.0": celsius(high)}) if image else ({}, {})
    if plugin.find("temperature") is None:
        raise InputError("the thermal <plugin> needs a <temperature> or a <heat_signature>")
    return {"surface": "fixed", "temperature": celsius(max(read_number(plugin, "temperature", 0), 0))}, {}


def ground_keys(heat: Keys, place: Place) -> Keys:
    """Those of the terrain, from the material's of `heat_keys`."""
    if "thermal_map" in heat:
        place.warn("<heat_signature> has no effect on a height map, as in Gazebo")
    return {**_SKIN, "interior_temperature": heat["temperature"]} if "temperature" in heat else {}


def colour_keys(material: Any, place: Place) -> Keys:
    """What decides how much sunlight it takes. As in Gazebo, an SDF material replaces a mesh's own."""
    if material is None:
        return {}
    colour = material.diffuse()
    shares = [min(max(share, 0), 1) for share in (colour.r(), colour.g(), colour.b())]
    maps = _texture_keys(material, place)
    if not any(shares) and (maps or material.script_name()):  # black is also what a missing <diffuse> gives
        return {"albedo": "1", **maps} if "albedo_map" in maps else maps
    return {"albedo": numbers(*(round(share, 6) for share in shares)), "albedo_map": "none", **maps}


def _texture_keys(material: Any, place: Place) -> Keys:
    pbr = material.pbr_material()
    kinds = sdformat.PbrWorkflowType.METAL, sdformat.PbrWorkflowType.SPECULAR
    workflow = next(filter(None, map(pbr.workflow, kinds)), None) if pbr else None
    keys: Keys = {}
    for key in "albedo_map", "normal_map":
        uri = getattr(workflow, key)() if workflow else ""
        image = place.find(uri, material.file_path())
        if image:
            keys[key] = image
        elif uri:
            place.warn(f"<{key}> is left out: {_resources.why_missing(uri)}")
    return keys


def side_keys(material: Any, model: object) -> Keys:
    """Gazebo draws no back faces, so a camera sees out of its housing. A glTF file has a flag of its own."""
    if material is not None and material.double_sided():
        return {"two_sided": "true"}
    return {} if isinstance(model, Path) and model.suffix.lower() in (".gltf", ".glb") else {"two_sided": "false"}
