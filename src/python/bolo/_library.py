"""The C headers in ctypes, and the shared library itself. tests/python/test_header.py holds the two together."""
import os
from ctypes import (CDLL, CFUNCTYPE, POINTER, Structure, c_bool, c_char_p, c_double, c_float, c_int, c_size_t, c_uint,
                    c_uint8, c_uint16, c_uint32, c_uint64, c_void_p)
from typing import Any

VERSION = "2.0.0"
LIMIT_OBJECTS = 1_000_000
OUTPUTS = ("image", "temperature", "depth", "ids", "histogram", "surface_temperature", "classes", "normals", "flow",
           "labels")

bolo_warning_handler = CFUNCTYPE(None, c_char_p, c_void_p)


class bolo_model_def(Structure):
    _fields_ = [("vertex_count", c_size_t), ("positions", POINTER(c_float)),
                ("normals", POINTER(c_float)), ("uvs", POINTER(c_float)), ("uvs_from_bottom", c_bool),
                ("triangle_count", c_size_t), ("indices", POINTER(c_uint32)), ("material_count", c_size_t),
                ("material_names", POINTER(c_char_p)), ("triangle_materials", POINTER(c_uint32))]


class bolo_image_def(Structure):
    _fields_ = [("width", c_int), ("height", c_int), ("channels", c_int), ("bits", c_int),
                ("pixels", c_void_p)]


class bolo_pose(Structure):
    _fields_ = [("position", c_double * 3), ("quaternion", c_double * 4)]


class bolo_camera(Structure):
    _fields_ = [("name", c_char_p), ("width", c_int), ("height", c_int), ("pose", bolo_pose),
                ("optical_quaternion", c_double * 4), ("orthographic", c_bool), ("fx", c_double), ("fy", c_double),
                ("cx", c_double), ("cy", c_double), ("distortion_model", c_char_p), ("distortion_count", c_size_t),
                ("distortion", c_double * 8)]


class bolo_object_def(Structure):
    _fields_ = [("model", c_char_p), ("name", c_char_p), ("class_name", c_char_p),
                ("count", c_size_t), ("poses", POINTER(bolo_pose))]


class bolo_frame_def(Structure):
    _fields_ = [("depth", c_bool), ("ids", c_bool), ("surface_temperature", c_bool),
                ("number", c_uint64), ("time", c_double), ("camera", c_char_p), ("classes", c_bool),
                ("normals", c_bool), ("labels", c_bool), ("flow", c_double)]


class bolo_label(Structure):
    _fields_ = [("id", c_uint32), ("object", c_char_p), ("class_name", c_char_p), ("class_index", c_size_t),
                ("box", c_int * 4), ("area", c_size_t), ("mask", c_char_p), ("distance", c_double),
                ("occluded_share", c_double), ("truncated", c_bool), ("pose", bolo_pose), ("centre", c_double * 3),
                ("size", c_double * 3)]


class bolo_labels(Structure):
    _fields_ = [("count", c_size_t), ("items", POINTER(bolo_label)), ("class_count", c_size_t),
                ("class_names", POINTER(c_char_p))]


class bolo_frame(Structure):
    _fields_ = [("width", c_int), ("height", c_int), ("channels", c_int), ("image", POINTER(c_uint8)),
                ("temperature", POINTER(c_float)), ("depth", POINTER(c_float)), ("ids", POINTER(c_uint32)),
                ("surface_temperature", POINTER(c_float)), ("black", c_double), ("white", c_double),
                ("levels", POINTER(c_double)), ("camera", POINTER(bolo_camera)), ("classes", POINTER(c_uint16)),
                ("class_count", c_size_t), ("class_names", POINTER(c_char_p)), ("normals", POINTER(c_float)),
                ("flow", POINTER(c_float)), ("labels", POINTER(bolo_labels))]


class bolo_histogram(Structure):
    _fields_ = [("bin_count", c_size_t), ("low", c_double), ("bin_width", c_double), ("counts", POINTER(c_uint32))]


class bolo_term(Structure):
    _fields_ = [("name", c_char_p), ("value", c_float)]


class bolo_fragment(Structure):
    _fields_ = [("samples", c_uint), ("depth", c_float), ("subject", c_char_p), ("id", c_uint32), ("object", c_char_p),
                ("material", c_char_p), ("surface", c_char_p), ("triangle", c_uint32), ("back_face", c_bool),
                ("masked", c_bool), ("temperature", c_float), ("surface_temperature", c_float),
                ("term_count", c_size_t), ("terms", POINTER(bolo_term))]


class bolo_pixel(Structure):
    _fields_ = [("temperature", c_float), ("surface_temperature", c_float), ("fragment_count", c_size_t),
                ("fragments", POINTER(POINTER(bolo_fragment)))]


_IDS = POINTER(c_uint32)

# The type of each call's result, then those of its arguments.
CALLS: dict[str, tuple[Any, ...]] = {
    "bolo_version": (c_char_p,),
    "bolo_create": (c_void_p,),
    "bolo_destroy": (None, c_void_p),
    "bolo_error_message": (c_char_p, c_void_p),
    "bolo_set_warning_handler": (None, c_void_p, bolo_warning_handler, c_void_p),
    "bolo_set_threads": (c_int, c_void_p, c_int),
    "bolo_set_isa": (c_int, c_void_p, c_char_p),
    "bolo_load_defaults": (c_int, c_void_p, c_char_p),
    "bolo_load_scene": (c_int, c_void_p, c_char_p, POINTER(c_char_p), c_size_t),
    "bolo_set": (c_int, c_void_p, c_char_p, c_char_p),
    "bolo_add_model": (c_int, c_void_p, c_char_p, POINTER(bolo_model_def)),
    "bolo_add_image": (c_int, c_void_p, c_char_p, POINTER(bolo_image_def)),
    "bolo_add_objects": (c_int, c_void_p, POINTER(bolo_object_def), _IDS),
    "bolo_remove_objects": (c_int, c_void_p, _IDS, c_size_t),
    "bolo_show_objects": (c_int, c_void_p, _IDS, c_size_t, c_bool),
    "bolo_move_objects": (c_int, c_void_p, _IDS, c_size_t, POINTER(bolo_pose)),
    "bolo_set_object_matrices": (c_int, c_void_p, _IDS, c_size_t, POINTER(c_double)),
    "bolo_list_objects": (c_size_t, c_void_p, POINTER(c_char_p), c_size_t),
    "bolo_list_copies": (c_size_t, c_void_p, c_char_p, _IDS, c_size_t),
    "bolo_get_ground_height": (c_int, c_void_p, c_double, c_double, POINTER(c_double)),
    "bolo_set_internal_temperature": (c_int, c_void_p, c_uint32, c_int, c_double),
    "bolo_set_heat_flow": (c_int, c_void_p, c_uint32, c_int, c_double),
    "bolo_get_object_bounds": (c_int, c_void_p, c_uint32, POINTER(c_double), POINTER(c_double)),
    "bolo_get_internal_temperature": (c_int, c_void_p, c_uint32, c_int, POINTER(c_double)),
    "bolo_enable_external_heating": (c_int, c_void_p, c_uint32, c_bool),
    "bolo_list_cameras": (c_size_t, c_void_p, POINTER(c_char_p), c_size_t),
    "bolo_get_camera": (c_int, c_void_p, c_char_p, c_double, POINTER(bolo_camera)),
    "bolo_render": (c_int, c_void_p, POINTER(bolo_frame_def), POINTER(POINTER(bolo_frame))),
    "bolo_draw": (c_int, c_void_p, c_uint64, c_uint64),
    "bolo_get_labels": (c_int, c_void_p, POINTER(bolo_frame_def), POINTER(POINTER(bolo_labels))),
    "bolo_reset_sensor": (c_int, c_void_p),
    "bolo_get_temperature_histogram": (c_int, c_void_p, POINTER(POINTER(bolo_histogram))),
    "bolo_hash_frame": (c_uint64, POINTER(bolo_frame)),
    "bolo_save": (c_int, c_void_p, c_int, c_char_p),
    "bolo_probe": (c_int, c_void_p, POINTER(bolo_frame_def), c_int, c_int, POINTER(POINTER(bolo_pixel))),
}


def _load(path: str) -> CDLL:
    cores = os.sched_getaffinity(0)
    try:
        loaded = CDLL(path)  # whose calls release the GIL
        loaded.bolo_version.restype = c_char_p
    except (OSError, AttributeError) as error:
        raise ImportError(f"cannot load Bolo's library: {error}. Install the package with pip, or set BOLO_LIBRARY to "
                          "the path of a libbolo.so") from None
    # Under OMP_PROC_BIND, OpenMP binds the thread that loads it to one core, and its threads and processes after it.
    if os.sched_getaffinity(0) != cores:
        os.sched_setaffinity(0, cores)
    version = loaded.bolo_version().decode()
    if version != VERSION:
        raise ImportError(f"{path} is Bolo {version}, but the Python package is {VERSION}")
    for name, (result, *arguments) in CALLS.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


# Loaded on import, since the library can only tell that it is in a forked child if it was there before the fork.
library = _load(os.environ.get("BOLO_LIBRARY") or os.path.join(os.path.dirname(__file__), "libbolo.so"))
