"""Small pieces of SDF, and models for them."""
import json

import numpy as np

BOX = "<box><size>1 1 1</size></box>"
SENSORS = '<plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"/>'


def heat(kelvin=None, inside=""):
    inside += "" if kelvin is None else f"<temperature>{kelvin}</temperature>"
    return f'<plugin filename="gz-sim-thermal-system" name="gz::sim::systems::Thermal">{inside}</plugin>'


def signature(image, low, high):
    return heat(inside=f"<heat_signature>{image}</heat_signature><min_temp>{low}</min_temp><max_temp>{high}</max_temp>")


def visual(geometry=BOX, inside="", name="v"):
    return f'<visual name="{name}"><geometry>{geometry}</geometry>{inside}</visual>'


def mesh(uri, inside=""):
    return f"<mesh><uri>{uri}</uri>{inside}</mesh>"


def sensor(name="eye", camera="", inside="", size=(80, 60), pixels="L16"):
    return (f'<sensor name="{name}" type="thermal">{inside}<camera><image><width>{size[0]}</width>'
            f"<height>{size[1]}</height><format>{pixels}</format></image>{camera}</camera></sensor>")


def sensor_plugin(**settings):
    inside = "".join(f"<{tag}>{value}</{tag}>" for tag, value in settings.items())
    return f'<plugin filename="gz-sim-thermal-sensor-system" name="gz::sim::systems::ThermalSensor">{inside}</plugin>'


def model(name, link, pose="0 0 0 0 0 0"):
    return f'<model name="{name}"><static>true</static><pose>{pose}</pose><link name="l">{link}</link></model>'


def model_config():
    return '<model><name>m</name><sdf version="1.4">old.sdf</sdf><sdf version="1.9">model.sdf</sdf></model>'


def sdf(inside):
    return f'<sdf version="1.9">{inside}</sdf>'


def world(*parts):
    return sdf('<world name="w">\n' + "\n".join(parts) + "\n</world>")


def two_triangles(suffix):
    """`low` reaches from 0 to 1 on each axis, and `high` from 4 to 5."""
    corners = np.array([(1, 0, 0), (0, 1, 0), (0, 0, 1)], "<f4")
    if suffix == "obj":
        return b"v 1 0 0\nv 0 1 0\nv 0 0 1\no low\nf 1 2 3\no high\nv 5 4 4\nv 4 5 4\nv 4 4 5\nf 4 5 6\n"
    if suffix == "dae":
        return b"""<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
          <asset><up_axis>Y_UP</up_axis></asset>
          <library_geometries><geometry id="g"><mesh><source id="p">
            <float_array id="a" count="9">1 0 0 0 1 0 0 0 1</float_array>
            <technique_common><accessor source="#a" count="3" stride="3"><param name="X" type="float"/>
            <param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
            <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
            <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
          </mesh></geometry></library_geometries>
          <library_visual_scenes><visual_scene id="s"><node name="low"><instance_geometry url="#g"/></node>
            <node name="high"><translate>4 4 4</translate><node><instance_geometry url="#g"/></node></node>
          </visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>"""
    document = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}], "buffers": [{"byteLength": 36}],
                "nodes": [{"name": "low", "mesh": 0}, {"name": "high", "mesh": 0, "translation": [4, 4, 4]}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                "bufferViews": [{"buffer": 0, "byteLength": 36}],
                "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0],
                               "max": [1, 1, 1]}]}
    text = json.dumps(document).encode().ljust(1000)
    words = np.array([2, 1064, 1000, 36], "<u4").tobytes()
    return b"glTF" + words[:12] + b"JSON" + text + words[12:] + b"BIN\0" + corners.tobytes()
