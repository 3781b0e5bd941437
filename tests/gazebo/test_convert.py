"""`convert`, against places and temperatures that are worked out here."""
import math
import os
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from sdf_text import (BOX, heat, mesh, model, model_config, sdf, sensor, sensor_plugin, signature, two_triangles,
                      visual, world)

import bolo
from bolo.gazebo._convert import convert

SUN = '<light name="sun" type="directional"><pose>0 0 0 0 0 1.5707963267949</pose><direction>0 3 -4</direction></light>'
WEDGE = "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
DOWN = "0 0 20 0 1.5707963267949 1.5707963267949"  # with north up


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "bolo.gazebo", *map(str, arguments)], capture_output=True, text=True)


def bounds(scene, name):
    return scene.objects[name].get_bounds()


def box(*corners):
    return pytest.approx(np.array(corners), abs=1e-5)


def from_above(scene):
    """20 pixels to the metre, over 10 m."""
    scene.update({"camera top.position": (0, 0, 20), "camera top.look_at": (0, 0, 0), "camera top.width": 200,
                  "camera top.height": 200,
                  "camera top.projection_matrix": np.diag([0.2, 0.2, -0.01, 1]).ravel()})
    return scene.render(camera="top")


@pytest.mark.parametrize("geometry, half_size, area", [
    ("<box><size>1 2 3</size></box>", (0.5, 1, 1.5), 2),
    ("<sphere><radius>2</radius></sphere>", (2, 2, 2), 4 * math.pi),
    ("<ellipsoid><radii>1 2 3</radii></ellipsoid>", (1, 2, 3), 2 * math.pi),
    ("<cylinder><radius>2</radius><length>1</length></cylinder>", (2, 2, 0.5), 4 * math.pi),
    ("<cone><radius>1</radius><length>3</length></cone>", (1, 1, 1.5), math.pi),
    ("<capsule><radius>1</radius><length>2</length></capsule>", (1, 1, 2), math.pi),
    ("<capsule><radius>1</radius><length>5</length></capsule>", (1, 1, 3.5), math.pi),
    ("<plane><size>4 2</size></plane>", (2, 1, 0), 8),
    ("<plane><normal>0 2 0</normal><size>4 2</size></plane>", (2, 0, 1), 0),
])
@pytest.mark.parametrize("plugin", ["", signature("grey.png", 300, 310)], ids=["plain", "textured"])
def test_shapes(converted, tmp_path, geometry, half_size, area, plugin):
    PIL.Image.new("L", (2, 2), 128).save(tmp_path / "grey.png")
    scene = converted(world(model("m", visual(geometry, plugin))).replace("1.9", "1.11"))
    assert bounds(scene, "m::l::v") == box(np.negative(half_size), half_size)
    assert np.count_nonzero(from_above(scene).ids) / 400 == pytest.approx(area, rel=0.02)


@pytest.mark.parametrize("seed", range(5))
def test_polylines_cover_their_area_less_their_holes(converted, seed):
    random, area, outlines = np.random.default_rng(seed), 0, ""
    for sign, radii in (1, (2.5, 4.5)), (-1, (0.5, 1.5)):
        turns = (np.arange(12) + random.uniform(0, 1, 12)) * math.tau / 12 * random.choice([-1, 1])
        x, y = random.uniform(*radii, 12) * (np.cos(turns), np.sin(turns))
        area += sign * abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
        outlines += f"<polyline><height>2</height>{''.join(map('<point>{} {}</point>'.format, x, y))}</polyline>"
    frame = from_above(converted(world(model("m", visual(outlines)))))
    assert np.count_nonzero(frame.ids) / 400 == pytest.approx(area, rel=0.005)
    assert frame.depth[frame.ids != 0] == pytest.approx(18, abs=1e-3)


def test_includes_and_nested_frames(converted, write, tmp_path, monkeypatch):
    monkeypatch.setenv("GZ_SIM_RESOURCE_PATH", f"/nowhere::{tmp_path / 'library'}")
    write("library/arm/model.config", model_config())
    write("library/arm/meshes/wedge.obj", WEDGE)
    step = "<polyline><height>1</height><point>0 0</point><point>1 0</point><point>0 1</point></polyline>"
    write("library/arm/model.sdf", sdf(f"""<model name="arm">
        <frame name="tip"><pose>1 0 0 0 0 0</pose></frame>
        <link name="l"><pose relative_to="tip">0 0 1 0 0 0</pose>
          {visual(mesh("meshes/wedge.obj", "<scale>2 1 1</scale>"), '<pose relative_to="__model__"/>', "wedge")}
          {visual(step, name="step")}{visual()}
        </link></model>"""))
    scene = converted(world('<frame name="dock"><pose degrees="true">10 0 0 0 0 90</pose></frame>', """
        <model name="robot"><pose relative_to="dock">0 0 5 0 0 0</pose><link name="base"/>
          <include><uri>model://arm</uri><name>left</name><pose>2 0 0 0 0 0</pose></include></model>"""))
    assert bounds(scene, "robot::left::l::v") == box((9.5, 2.5, 5.5), (10.5, 3.5, 6.5))
    assert bounds(scene, "robot::left::l::wedge") == box((8, 2, 5), (10, 4, 8))
    assert bounds(scene, "robot::left::l::step") == box((9, 3, 6), (10, 4, 7))


def test_a_urdf_with_its_package(converted, write):
    write("src/my_robot/meshes/wedge.obj", WEDGE)
    mass = '<inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>'
    scene = converted(f"""<robot name="r">
        <link name="base">{mass}<visual><geometry><mesh filename="package://my_robot/meshes/wedge.obj"/></geometry>
          </visual></link>
        <link name="head">{mass}</link>
        <joint name="neck" type="fixed"><parent link="base"/><child link="head"/><origin xyz="-4 0.5 0.5"/></joint>
        <gazebo reference="base"><visual>{heat(340)}</visual></gazebo>
        <gazebo reference="head">{sensor()}</gazebo></robot>""", "src/my_robot/urdf/r.urdf")
    assert scene.camera("eye").position == pytest.approx((-4, 0.5, 0.5))
    assert scene.render().temperature[30, 40] == pytest.approx(340 - 273.15, abs=1e-3)


def test_online_models_come_from_the_cache(converted, write, tmp_path):
    url = "https://fuel.gazebosim.org/1.0/OpenRobotics/models/Big Thing"
    for version in 2, 10:
        folder = f".gz/fuel/fuel.gazebosim.org/openrobotics/models/big thing/{version}"
        write(f"{folder}/model.config", model_config())
        write(f"{folder}/meshes/wedge.obj", WEDGE)
        geometry = mesh(f"{url}/{version}/files/meshes/wedge.obj", f"<scale>{version} 1 1</scale>")
        write(f"{folder}/model.sdf", sdf(model("t", visual(geometry))))
    uris = url, url.replace(" ", "%20") + "/2", url + " Two"
    with pytest.warns(bolo.BoloWarning, match=r"world.sdf:4: .*include\[2\].*Big Thing Two is not in Gazebo's cache"):
        scene = converted(world(*map("<include><uri>{}</uri><name>m{}</name></include>".format, uris, range(3))))
    assert {name: bounds(scene, name)[1, 0] for name in scene.objects} == {"m0::l::v": 10, "m1::l::v": 2}


@pytest.mark.parametrize("suffix", ["obj", "dae", "glb"])
def test_submeshes(converted, tmp_path, suffix):
    def part(name, inside=""):
        return mesh(f"two.{suffix}", f"<submesh><name>{name}</name>{inside}</submesh><scale>2 1 1</scale>")

    (tmp_path / f"two.{suffix}").write_bytes(two_triangles(suffix))
    scene = converted(world(model("a", visual(part("low"))), model("b", visual(part("high"))),
                            model("c", visual(part("high", "<center>true</center>")), "0 0 9 0 0 0")))
    assert bounds(scene, "a::l::v") == box((0, 0, 0), (2, 1, 1))
    assert bounds(scene, "b::l::v") == box((8, 4, 4), (10, 5, 5))
    assert bounds(scene, "c::l::v") == box((-1, -0.5, 8.5), (1, 0.5, 9.5))
    with pytest.raises(bolo.InputError, match="<visual> a::l::v: <submesh>: .* has no part 'mid', but 'low', 'high'"):
        converted(world(model("a", visual(part("mid")))))


@pytest.mark.parametrize("name, values, size, heights", [
    ("map.png", np.array([[20, 100], [60, 20]], "u1"), "10 10 5", (1, 5, 3)),
    ("map.png", np.array([[200, 1000], [600, 200]], "u2"), "10 10 5", (1, 5, 3)),
    ("map.tif", np.array([[-1500, -1400], [-1450, -1500]], "f4"), "10 10 5", (-1500, -1495, -1497.5)),
])
def test_height_maps(converted, tmp_path, name, values, size, heights):
    PIL.Image.fromarray(values).save(tmp_path / name)
    geometry = f"<heightmap><uri>{name}</uri><size>{size}</size><pos>1 2 -3</pos></heightmap>"
    scene = converted(world(SUN, model("ground", visual(geometry, heat(320)))))
    found = [scene.ground_height(x, y) for x, y in ((-4, 7), (6, 7), (-4, -3))]
    assert found == pytest.approx(np.subtract(heights, 3), abs=1e-3)
    scene.move_camera((1, 2, heights[1] + 5), look_at=(1, 2, heights[0] - 9))
    assert scene.render().temperature[256, 320] == pytest.approx(320 - 273.15, abs=0.05)


@pytest.mark.parametrize("light", ["", SUN], ids=["night", "day"])
def test_temperatures_read_as_given_at_any_distance(converted, tmp_path, light):
    reds = np.array([0, 51, 204, 255], "u1")
    PIL.Image.fromarray(np.dstack([reds, reds[::-1], reds * 0]).repeat(16, 1)).save(tmp_path / "ramp.png")
    far = "<clip><near>1</near><far>5000</far></clip>"
    scene = converted(world(
        light, '<atmosphere type="adiabatic"><temperature>300</temperature></atmosphere>',
        model("eye", sensor(camera=far), DOWN),
        model("ramp", visual("<plane><size>8 2</size></plane>", signature("ramp.png", 400, 250))),
        model("far", visual("<box><size>9000 9000 1</size></box>", heat(260)), "0 0 -3000 0 0 0")))
    kelvin = scene.render().temperature + 273.15
    columns = (40 + np.array([-3, -1, 1, 3]) * 40 / math.tan(1.047 / 2) / 20).astype(int)
    assert kelvin[30, columns] == pytest.approx(250 + 150 * (reds / 255), abs=0.15)
    assert kelvin[0] == pytest.approx(260, abs=1e-3)


def test_the_rest_takes_the_air_and_the_sun(converted, tmp_path):
    def tile(name, x, colour):
        return model(name, visual(BOX, f"<material><diffuse>{colour} 1</diffuse></material>"), f"{x} 0 0 0 0 0")

    parts = '<atmosphere type="adiabatic"><temperature>260</temperature></atmosphere>', tile("black", -2, "0 0 0"), \
        tile("white", 2, "1 1 1")
    night = from_above(converted(world(*parts))).temperature[100, [60, 140]] + 273.15
    assert all(250 < night) and all(night < 260)  # a clear sky cools them a little
    black, white = from_above(converted(world(SUN, *parts))).temperature[100, [60, 140]] + 273.15
    assert black > white + 10 > 270
    assert "sun_direction = 3 0 4" in (tmp_path / "scene.ini").read_text()


def test_sensors_become_cameras(converted):
    lens = """<lens><intrinsics><fx>70</fx><fy>72</fy><cx>41</cx><cy>29</cy></intrinsics></lens>
        <distortion><k1>-0.1</k1><k2>0.02</k2><k3>0.003</k3><p1>0.004</p1><p2>0.005</p2></distortion>
        <noise><type>gaussian</type><stddev>0.001</stddev></noise>"""
    scene = converted(world(
        model("a", sensor(camera="<horizontal_fov>1</horizontal_fov>", inside="<pose>1 0 0 0 0 0</pose>") + visual(
            "<box><size>9 9 9</size></box>", heat(900)), "0 0 2 0 0 1.5707963267949"),
        model("b", sensor(camera=lens)),
        model("wall", visual("<box><size>1 99 99</size></box>", heat(300)), "9 0 0 0 0 0")))
    plain, calibrated = map(scene.camera, ("eye", "eye_2"))
    assert plain.position == pytest.approx((0, 1, 2)) and (plain.width, plain.height) == (80, 60)
    assert np.abs(plain.quaternion) == pytest.approx((0, 0, 0.5**0.5, 0.5**0.5))
    assert plain.matrix[0, 0] == pytest.approx(40 / math.tan(0.5))
    assert calibrated.matrix == pytest.approx(np.array([[70, 0, 41], [0, 72, 29], [0, 0, 1]]))
    assert calibrated.distortion == pytest.approx([-0.1, 0.02, 0.004, 0.005, 0.003])
    through_the_housing = scene.render(camera="eye_2").temperature
    assert (through_the_housing.mean(), through_the_housing.std()) == pytest.approx((26.85, 0.655), abs=0.03)


def test_an_equidistant_lens_is_a_fisheye(converted):
    lens = "<horizontal_fov>4</horizontal_fov><lens><type>equidistant</type></lens>"
    behind = f"{9 * math.cos(1.75)} {9 * math.sin(1.75)} 0 0 0 0"
    frame = converted(world(model("a", sensor(camera=lens)), model("b", visual(), behind))).render()
    rows, columns = np.nonzero(frame.ids)
    assert (columns.mean(), rows.mean()) == pytest.approx((39.5 - 1.75 * 80 / 4, 29.5), abs=0.5)
    assert frame.camera.distortion_model == "equidistant"


def test_what_gazebo_would_not_show(converted):
    scene = converted(world(model("m", sensor(camera="<visibility_mask>5</visibility_mask>") + "".join([
        visual(BOX, "<visibility_flags>2</visibility_flags>", "masked"), visual("<empty/>", name="empty"),
        visual(BOX, "<transparency>1</transparency>", "clear")]))))
    assert list(scene.objects) == ["m::l::masked"] and not from_above(scene).ids.any()


def test_names_stay_names(converted, write):
    write("a ; b # c/it's.obj", WEDGE)
    names = "a b", "a_b", "A_B", "x]&#10;[terrain", "*", "é.1"
    scene = converted(world(*(model(name, visual(mesh("a ; b # c/it's.obj"), heat(300 + i)) + sensor(name),
                                    f"{1.5 * i - 5} 0 0 0 0 0") for i, name in enumerate(names))))
    assert len(scene.objects) == len(scene.cameras) == len(names)
    frame = from_above(scene)
    assert [frame.temperature[frame.ids == i + 1].mean() - i for i in range(6)] == pytest.approx([26.85] * 6, abs=1e-3)


@pytest.mark.parametrize("part, message", [
    (model("m", visual(mesh("no.obj"))), "<visual> m::l::v: <mesh>: cannot find no.obj"),
    (model("m", visual(mesh("bad.obj"))), "<visual> m::l::v: .*bad.obj:1"),
    (model("m", visual(BOX, heat("warm"))), "<visual> m::l::v: <temperature>: expected a number of kelvin, not 'warm'"),
    (model("m", visual(BOX, heat("nan"))), "<visual> m::l::v: <temperature>"),
    (model("m", visual(BOX, heat(1e6))), "<visual> m::l::v: .*temperature"),
    (model("m", visual(BOX, heat())), "<visual> m::l::v: the thermal <plugin> needs"),
    (model("m", visual(BOX, signature("no.png", 1, 2))), "<visual> m::l::v: <heat_signature>: cannot find no.png"),
    (model("m", visual(BOX, signature("bad.obj", 1, 2))), "<visual> m::l::v: .*bad.obj"),
    (model("m", visual("<polyline><point>0 0</point></polyline>")), "<visual> m::l::v: a <polyline> needs three"),
    (model("m", visual("<heightmap><uri>bad.obj</uri></heightmap>")), "<visual> m::l::v: <heightmap>: .*bad.obj"),
    (model("m", visual(), "1e30 0 0 0 0 0"), "<visual> m::l::v: .*position"),
    (model("m", sensor(size=(0, 10))), "<sensor> m::l::eye: .*width"),
    (model("m", sensor(inside=sensor_plugin(resolution=0))), "<sensor> m::l::eye: .*<resolution>"),
    (model("m", sensor(inside="<update_rate>-1</update_rate>")), "<sensor> m::l::eye: <update_rate>"),
    (model("m", sensor(camera="<distortion><k1>-9</k1></distortion>")), "<sensor> m::l::eye: .*folds over"),
    (model("m", visual(), "1 2 x 0 0 0"), "2: .*pose"),
    (model("m", '<pose relative_to="nowhere"/>'), "nowhere"),
    ("<include><uri>model://nowhere</uri></include>", r"2: .*include\[0\]/uri: cannot find model://nowhere"),
    ('<atmosphere type="adiabatic"><temperature>1e9</temperature></atmosphere>', "<world> w: .*air_temperature"),
    ("<model>", "XML"),
])
def test_errors_name_the_file_and_the_element(converted, write, tmp_path, part, message):
    write("bad.obj", "f 1 2 3\n")
    with pytest.raises(bolo.Error, match=f"(?s)^{tmp_path}/world.sdf:.*{message}"):
        converted(world(part))
    assert not (tmp_path / "scene.ini").exists()


def test_an_error_in_an_included_model_names_its_file(converted, write):
    path = write("models/m/model.sdf", sdf(model("m", visual(BOX, heat("warm")))))
    write("models/m/model.config", model_config())
    with pytest.raises(bolo.InputError, match=f"^{path}: <visual> n::l::v: "):
        converted(world("<include><uri>model://m</uri><name>n</name></include>"))


def test_encodings(tmp_path):
    path = tmp_path / "world.sdf"
    for text, encoding in ("<!-- é -->" + model("m", visual()), "latin-1"), (model("é", visual()), "utf-8-sig"):
        path.write_text(world(text), encoding)
        convert(path, tmp_path / "scene.ini")
    assert list(bolo.Scene(tmp_path / "scene.ini").objects) == ["é::l::v"]
    path.write_text(world(model("é", visual())), "latin-1")
    with pytest.raises(bolo.InputError, match="world.sdf: <model>: this is not UTF-8"):
        convert(path, tmp_path / "scene.ini")


def test_a_model_that_includes_itself(converted, write):
    for name, other in "ab", "ba":
        write(f"{name}/model.config", model_config())
        write(f"{name}/model.sdf", sdf(f'<model name="{name}"><include><uri>model://{other}</uri></include></model>'))
    with pytest.raises(bolo.InputError, match="b/model.sdf: <include>: .*a/model.sdf would include itself"):
        converted(world("<include><uri>model://a</uri></include>"))


def test_a_urdf_needs_no_masses_and_must_have_no_macros(converted):
    cube = '<visual><geometry><box size="1 1 1"/></geometry></visual>'
    urdf = f"""<robot name="r"><link name="a">{cube}</link><link name="b">{cube}</link>
        <joint name="j" type="continuous"><parent link="a"/><child link="b"/><origin xyz="0 0 2"/></joint></robot>"""
    assert bounds(converted(urdf, "r.urdf"), "r::b::b_visual") == box((-0.5, -0.5, 1.5), (0.5, 0.5, 2.5))
    with pytest.raises(bolo.InputError, match="r.urdf: .*run xacro"):
        converted(urdf.replace("<joint", '<xacro:include filename="more"/><joint'), "r.urdf")


def test_the_command(root, tmp_path, program):
    done = command("convert", root / "examples/yard.sdf", "-o", tmp_path / "yard.ini")
    assert (done.returncode, done.stderr) == (0, "")
    program("render", tmp_path / "yard.ini", "-o", tmp_path / "yard.png")
    assert PIL.Image.open(tmp_path / "yard.png").size == (320, 256)
    for arguments, message in [(("no.sdf", "-o", "a.ini"), "no.sdf: there is no such file"),
                               (("a.sdf", "-o", "a.sdf"), "a.sdf: a scene's name must end in .ini")]:
        done = command("convert", *arguments)
        assert (done.returncode, done.stderr) == (1, f"bolo: {message}\n")


def test_real_worlds_and_models(root, tmp_path):
    folder = Path(os.environ.get("BOLO_TEST_DATA") or root / "../shared/data", "worlds")
    files = [*folder.glob("*.sdf"), *folder.glob("models/*"), *folder.glob("models/*/model.sdf")]
    if not files:
        pytest.skip("BOLO_TEST_DATA has no worlds")
    warnings.simplefilter("ignore", bolo.BoloWarning)  # of online models and of a texture, which they lack
    for file in files:
        convert(file, tmp_path / "scene.ini")
        ids = bolo.Scene(tmp_path / "scene.ini", {"camera.width": 80, "camera.height": 64}).render().ids
        assert ids.any() and len(np.unique(ids)) > 1, file
