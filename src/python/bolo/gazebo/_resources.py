"""Finds the files that SDF's URIs stand for, on this machine alone."""
import os
import re
from pathlib import Path
from typing import Iterator, Optional
from urllib.parse import unquote

_SEARCH_PATHS = "GZ_SIM_RESOURCE_PATH", "SDF_PATH", "GZ_FILE_PATH", "IGN_GAZEBO_RESOURCE_PATH", "GAZEBO_MODEL_PATH"
_FOLDERS_ABOVE = 3  # from PACKAGE/models/NAME/, that reaches the folder which holds PACKAGE
_FUEL_URL = re.compile(r"https?://(?P<host>[^/]+)/(?:[\d.]+/)?(?P<owner>[^/]+)/(?P<kind>models|worlds)/(?P<name>[^/]+)"
                       r"(?:/(?P<version>\d+|tip))?(?:/files/(?P<file>.+))?/?", re.IGNORECASE)
_FUEL_HOSTS = "fuel.gazebosim.org", "fuel.ignitionrobotics.org"  # one server, whose cache may have either name


def is_online(uri: str) -> bool:
    return uri.strip().lower().startswith(("http://", "https://"))


def find(uri: str, folder: Path) -> Optional[Path]:
    """`folder` is that of the file which holds the URI."""
    uri = uri.strip()
    candidates = _in_fuel_cache(uri) if is_online(uri) else _in_folders(uri, folder)
    # os.path's functions, since they take a name that is too long for one that is missing
    return next((Path(os.path.realpath(path.parent), path.name) for path in candidates if os.path.exists(path)), None)


def why_missing(uri: str) -> str:
    if is_online(uri):
        return f"{uri} is not in Gazebo's cache, {_fuel_cache()}; `gz fuel download --url` fetches it"
    return f"cannot find {uri} near this file, nor in GZ_SIM_RESOURCE_PATH"


def _listed_in(variable: str) -> list[Path]:
    return [Path(folder) for folder in os.environ.get(variable, "").split(os.pathsep) if folder]


def _in_folders(uri: str, folder: Path) -> Iterator[Path]:
    scheme, _, name = uri.rpartition("://")
    if not name:
        return
    is_of_package = scheme in ("model", "package")
    if not is_of_package:
        yield folder / name
    for variable in _SEARCH_PATHS:
        yield from (root / name for root in _listed_in(variable))
    if is_of_package:
        yield from (prefix / "share" / name for prefix in _listed_in("AMENT_PREFIX_PATH"))
        for near in [folder, *folder.parents][:1 + _FOLDERS_ABOVE]:
            yield from (near / name, near / "models" / name)
        # In Fuel's cache, and after a download by hand, a model's folder need not have its name.
        if "/" in name.strip("/") and (folder / "model.config").exists():
            yield folder / name.partition("/")[2]


def _fuel_cache() -> Path:
    return Path(os.environ.get("GZ_FUEL_CACHE_PATH") or os.path.expanduser("~/.gz/fuel"))


def _children_named(folder: Path, name: str) -> Iterator[Path]:
    """Releases of Gazebo differ in the case and the escapes of the cache's names."""
    return (child for child in sorted(folder.glob("*")) if unquote(child.name).lower() == unquote(name).lower())


def _in_fuel_cache(url: str) -> Iterator[Path]:
    parts = _FUEL_URL.fullmatch(url)
    if not parts:
        return
    host = parts["host"].lower()
    folders = [_fuel_cache() / name for name in (host, *(_FUEL_HOSTS if host in _FUEL_HOSTS else ()))]
    for level in "owner", "kind", "name":
        folders = [child for folder in folders for child in _children_named(folder, parts[level])]
    wanted = parts["version"] if parts["version"] and parts["version"].isdecimal() else "*"
    versions = [version for folder in folders for version in folder.glob(wanted) if version.name.isdecimal()]
    for version in sorted(versions, key=lambda version: -int(version.name)):
        yield version / unquote(parts["file"] or "")
