import re
import sys

import numpy as np
import pytest

import bolo

SQUARE = np.array([[-4, -4, 0], [4, -4, 0], [4, 4, 0], [-4, 4, 0]])
TRIANGLES = np.array([[0, 1, 2], [0, 2, 3]])
UVS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]])


def at(image, x, y):
    """The pixel over a point near the ground."""
    return image[32 - int(4 * y), 40 + int(4 * x)]


def layouts(array):
    """The same numbers in other types and strides."""
    spread = np.repeat(array, 2, axis=-1)
    return [array.tolist(), array.astype(np.float16), array.astype(">f8"), array.astype(np.int8),
            np.asfortranarray(array), spread[..., ::2], array[::-1].copy()[::-1]]


def test_objects_are_a_mapping_that_follows_the_scene(scene):
    objects = scene.objects
    one, _, row = scene.add("box", "l'été \"1.5\""), scene.add("box"), scene.add("box", "row", count=3)
    assert dict(objects) == {one.name: one, "row": row} and len(objects) == 2 and row.ids.tolist() == [3, 4, 5]
    one.set("scale", 2)
    row[1].remove()
    assert objects["row"] == row[[0, 2]] == scene.select([3, 5]) and [copy.id for copy in objects["row"]] == [3, 5]
    del objects[one.name]
    assert list(objects) == ["row"] and one.name not in objects and 3 not in objects
    scene.add("box", one.name)
    with pytest.raises(bolo.InputError):
        one.set("scale", 3)
    with pytest.raises(bolo.InputError, match="id 1 has been removed"):
        one.hide()


def test_objects_move_hide_and_go(scene):
    boxes = scene.add("box", position=[(-4, 0, 0), (0, 0, 0), (4, 0, 0)])

    def seen(y):
        return [at(scene.render().ids, x, y) for x in (-4, 0, 4)]

    assert seen(0) == [1, 2, 3]
    boxes.set_pose([(4, 3, 0), (0, 3, 0), (-4, 3, 0)])
    assert seen(0) == [0, 0, 0] and seen(3) == [3, 2, 1]
    boxes.show([True, False, True])
    assert seen(3) == [3, 0, 1]
    boxes[boxes.ids < 3].hide()
    boxes[1].show()
    boxes[-1].remove()
    assert seen(3) == [0, 2, 0]
    boxes[:0].set_pose(np.empty((0, 3)))
    assert len(scene.add("box", position=np.empty((0, 3)))) == 0


def test_poses_may_have_any_type_and_stride(scene):
    positions, turns = np.array([[-4, 1, 0], [3, -2, 1]]), np.array([[1, 2, 3, 4], [0, 1, -1, 2]])
    boxes = scene.add("box", position=positions, quaternion=turns)
    expected = scene.render().depth
    for position, quaternion in zip(layouts(positions), layouts(turns)):
        boxes.set_pose((0, 0, 0))
        boxes.set_pose(position, quaternion=quaternion)
        assert np.array_equal(scene.render().depth, expected)


def test_angles_turn_as_the_rotation_key_does(scene):
    box = scene.add("box", "box")
    box.set("scale", (6, 3, 1))
    for angles in np.random.default_rng(5).uniform(-180, 180, (20, 3)):
        box.set("rotation", angles)
        expected = scene.render().depth
        box.set_pose((0, 0, 0), rotation=angles)
        assert np.allclose(scene.render().depth, expected, rtol=1e-4)


def test_matrices_follow_the_scenes_layout(scene):
    box, matrix = scene.add("box"), np.eye(4)
    matrix[:3, 3] = 4, 2, 0
    box.set_matrix(matrix.T)
    assert at(scene.render().ids, 4, 2) == box.id
    scene.set("matrices.layout", "rows")
    box.set_matrix([np.diag([-1, 1, 1, 1]) @ matrix])
    assert at(scene.render().ids, -4, 2) == box.id


def test_a_hundred_thousand_poses_take_no_python_loop(scene):
    positions = np.random.default_rng(1).uniform(100, 900, (100_000, 3)).astype(np.float32)
    events = []
    sys.setprofile(lambda *event: events.append(None))
    try:
        boxes = scene.add("box", "boxes", position=positions)
        positions[77_777] = 0
        scene.objects["boxes"].set_pose(positions, rotation=positions)
        boxes.show(boxes.ids % 2 == 0)
    finally:
        sys.setprofile(None)
    assert len(events) < 5000
    assert np.unique(scene.render().ids).tolist() == [0, 77_778]


def test_heat_reaches_each_copy(scene):
    scene.update({"environment.air_temperature": 10, "environment.air_temperature_daytime_coef": 0})
    boxes = scene.add("box", position=[(-2, 0, 0), (2, 0, 0)])
    boxes.set_internal_temperature(0, np.array([50, 90], np.uint8))
    assert [at(scene.render().temperature, x, 0) for x in (-2, 2)] == pytest.approx([50, 90], abs=0.01)
    boxes.set_heat_flow(1, 300)  # at 10 W/(m² K)
    assert [box.get_internal_temperature(1) for box in boxes] == [40, 40]

    scene.set("environment.sun_elevation", 60)
    boxes.set_internal_temperature(0, 10)
    boxes.set_heat_flow(1, 0)
    boxes.enable_external_heating([False, True])
    shaded, sunny = (at(scene.render().temperature, x, 0) for x in (-2, 2))
    assert shaded == pytest.approx(10, abs=0.01) and sunny > 20


def test_models_come_from_arrays(scene):
    scene.update({f"material {name}.{key}": value for name, celsius in (("cold", 5), ("hot", 80))
                  for key, value in (("surface", "fixed"), ("temperature", celsius))})
    forms = [(SQUARE[TRIANGLES.ravel()], None), *zip(layouts(SQUARE), layouts(TRIANGLES))]
    for positions, triangles in forms:
        scene.add_model("floor", positions, triangles, materials=["cold", "hot"], triangle_materials=[1, 0],
                        normals=[(0, 0, 1)] * len(positions))
        floor = scene.add("floor")
        temperature = scene.render().temperature
        assert (at(temperature, 2, -2), at(temperature, -2, 2)) == (80, 5)
        floor.remove()


@pytest.mark.parametrize("dtype, white", [("u1", 255), (">u2", 65535), ("i8", 255), ("f2", 1), ("?", 1)])
@pytest.mark.parametrize("uvs_from_bottom", [False, True])
def test_images_come_from_arrays(scene, dtype, white, uvs_from_bottom):
    pixels = np.zeros((4, 16, 8), dtype).T  # 8 rows of 16, and not contiguous
    pixels[:4, :8, 0] = white
    scene.add_image("heat", pixels)
    scene.add_model("floor", SQUARE, TRIANGLES, uvs=UVS, uvs_from_bottom=uvs_from_bottom)
    scene.add("floor").set_internal_temperature(0, 90)
    scene.set("material floor.thermal_map", "heat")
    temperature, north = scene.render().temperature, -2 if uvs_from_bottom else 2
    assert at(temperature, -2, north) == pytest.approx(90, abs=0.01)
    assert max(at(temperature, 2, north), at(temperature, -2, -north)) < 15


@pytest.mark.parametrize("words, call", [
    ("position: expected the shape (3,) or (2, 3), not (3, 3)", lambda s, o: o.set_pose(np.ones((3, 3)))),
    ("position: expected the shape", lambda s, o: o.set_pose(5)),
    ("poses[1]", lambda s, o: o.set_pose([(5, 5, 0), (np.nan, 0, 0)])),
    ("poses[0]", lambda s, o: o.set_pose((5, 5, 0), quaternion=(0, 0, 0, 0))),
    ("finite", lambda s, o: o.set_pose((5, 5, 0), rotation=(0, 0, np.inf))),
    ("source 4", lambda s, o: o.set_internal_temperature(4, 50)),
    ("internal_temperature", lambda s, o: o.set_internal_temperature(0, -300)),
    ("id 9", lambda s, o: s.select(9).set_internal_temperature(0, 50)),
    ("id 9", lambda s, o: s.select([1, 9]).hide()),
    ("single object", lambda s, o: o.id),
    ("every copy", lambda s, o: o[0].set("scale", 3)),
    ("with a name", lambda s, o: s.select(1).set("scale", 3)),
    ("already", lambda s, o: s.add("box", "pair")),
    ("count", lambda s, o: s.add("box", count=10**9, position=(0, 0, 0))),
    ("must be 0 to", lambda s, o: s.select(2**32 + 1)),
    ("whole", lambda s, o: s.select([1.5])),
    ("must be 0 to", lambda s, o: s.add_model("m", SQUARE, -TRIANGLES)),
    ("triangle 1 uses vertex 4", lambda s, o: s.add_model("m", SQUARE, TRIANGLES + 1)),
    ("3 for each", lambda s, o: s.add_model("m", SQUARE)),
    ("uvs: expected the shape (4, 2)", lambda s, o: s.add_model("m", SQUARE, TRIANGLES, uvs=UVS[:3])),
    ("triangle_materials", lambda s, o: s.add_model("m", SQUARE, TRIANGLES, triangle_materials=[0])),
    ("must be 0 to 1", lambda s, o: s.add_image("i", np.full((2, 2), 255.0))),
    ("must be 0 to 1", lambda s, o: s.add_image("i", np.full((2, 2), np.nan))),
    ("channels", lambda s, o: s.add_image("i", np.zeros((2, 2, 5), np.uint8))),
])
def test_bad_arrays_are_refused_whole(scene, words, call):
    pair = scene.add("box", "pair", position=[(-2, 0, 0), (2, 0, 0)])
    before = scene.render().hash()
    with pytest.raises(bolo.Error, match=re.escape(words)):
        call(scene, pair)
    assert scene.render().hash() == before


def test_bounds_follow_scale_pose_and_mount(scene):
    cart = scene.add("box", "cart", position=(10, 0, 0), rotation=(0, 0, 90))
    tank = scene.add("capsule", "tank", position=(1, 0, 5))
    tank.set("scale", (4, 2, 1))
    tank.set("mounted_on", "cart")
    assert np.allclose(tank.get_bounds(), [(9, -1, 4), (11, 3, 6)])
    cart.remove()
    with pytest.raises(bolo.InputError, match="removed"):
        cart.get_bounds()
