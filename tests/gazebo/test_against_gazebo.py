"""A converted world's frames beside those of Gazebo's own thermal sensor, which Mesa draws on the CPU."""
from ctypes.util import find_library

import numpy as np
import PIL.Image
import pytest
from sdf_text import (BOX, SENSORS, heat, mesh, model, model_config, sdf, sensor, sensor_plugin, signature,
                      two_triangles, visual, world)
from test_serve import Image, frame_id, pixels

from bolo.gazebo._sensors import output_of
from bolo.gazebo._source import Source, children

AMBIENT, WARM = 250, 290  # all that has a temperature is warmer than both
GAZEBO_STEP = 655.35 / 255  # its 16-bit images pass through a target of 8 bits
RAMP = signature("ramp.png", 300, 400)
TEXTURE = "<texture><diffuse>ramp.png</diffuse><normal>ramp.png</normal><size>1</size></texture>"  # or Gazebo aborts
EXHIBITS = [
    (BOX, RAMP),
    ("<sphere><radius>0.6</radius></sphere>", RAMP),
    ("<ellipsoid><radii>0.3 0.5 0.7</radii></ellipsoid>", RAMP),
    ("<cylinder><radius>0.5</radius><length>1.2</length></cylinder>", RAMP),
    ("<capsule><radius>0.3</radius><length>0.9</length></capsule>", heat(330)),
    ("<polyline><point>0 0</point><point>0.7 0</point><point>0.2 0.2</point><point>0 0.7</point><height>0.6</height>"
     "</polyline>", heat(340)),
    (mesh("two.obj", "<submesh><name>high</name><center>true</center></submesh>"), heat(350)),
    (mesh("two.dae", "<submesh><name>high</name><center>true</center></submesh>"), heat(360)),
    (mesh("two.glb", "<submesh><name>high</name><center>true</center></submesh>"), heat(370)),
    (mesh("two.dae", "<submesh><name>low</name></submesh><scale>1 0.8 0.6</scale>"), heat(380)),
]


@pytest.mark.skipif(not find_library("EGL_mesa"), reason="Gazebo's own sensor needs Mesa's EGL")
def test_what_has_a_temperature_reads_as_in_gazebo(simulation, converted, write, tmp_path):
    y, x = np.mgrid[:129, :129]
    PIL.Image.fromarray(np.dstack([x // 2 + y, y, x]).astype("u1")).save(tmp_path / "ramp.png")
    heights = 20 + 100 * np.exp(-((x - 40)**2 + (y - 50)**2) / 400)
    PIL.Image.fromarray(heights.astype("u1")).save(tmp_path / "hill.png")
    for suffix in "obj", "dae", "glb":
        (tmp_path / f"two.{suffix}").write_bytes(two_triangles(suffix))
    cached = ".gz/fuel/fuel.gazebosim.org/someone/models/big thing/3"
    write(f"{cached}/model.config", model_config())
    write(f"{cached}/model.sdf", sdf(model("thing", visual(BOX, heat(390)), "0 0 3.4 0 0 0")))
    hill = f"<heightmap><uri>hill.png</uri><size>30 30 2</size><pos>-8 1 -4</pos>{TEXTURE}</heightmap>"
    eyes = {"fine": ("L16", "<gz_frame_id>lens</gz_frame_id>"),
            "coarse": ("L8", sensor_plugin(min_temp=260, max_temp=355))}
    rig = "".join(sensor(name, "", f"<update_rate>1</update_rate>{plugin}", (320, 240), kind)
                  for name, (kind, plugin) in eyes.items())
    scene = converted(world(
        SENSORS, f'<atmosphere type="adiabatic"><temperature>{AMBIENT}</temperature></atmosphere>',
        "<include><uri>https://fuel.gazebosim.org/1.0/SomeOne/models/Big Thing</uri></include>",
        model("rig", rig, "8 0 0 0 0 3.14159"), model("hill", visual(hill, heat(295)), "1 2 3 0 0 1"),
        *(model(f"m{i}", visual(*exhibit), f"0 {1.6 * (i % 5 - 2)} {1.8 * (i // 5)} 0.1 0 -0.4")
          for i, exhibit in enumerate(EXHIBITS))))
    source = Source(tmp_path / "world.sdf")
    (link,) = source.links(source.world.model_by_name("rig"))
    outputs = [output_of(eye, link.place.inner("sensor", eye.name()), source) for eye in children(link.sdf, "sensor")]
    assert len(outputs) == len(eyes) and len(scene.objects) == len(EXHIBITS) + 1
    received = [simulation.listen(output.image_topic, Image) for output in outputs]
    simulation.run(tmp_path / "world.sdf", "-r", "--headless-rendering")
    simulation.wait(lambda: all(len(images) > 1 for images in received))

    for name, output, images in zip(eyes, outputs, received):
        frame = scene.render(camera=name)
        ours, theirs = (counts * output.resolution for counts in (output.pixels(frame.temperature), pixels(images[-1])))
        assert frame_id(images[-1]) == output.frame_id
        assert np.mean((ours > WARM) != (theirs > WARM)) < 0.005
        for part, objects in scene.objects.items():
            errors = np.abs(ours - theirs)[frame.ids == objects.id]
            assert len(errors) > 100 and np.median(errors) <= GAZEBO_STEP / 2, (name, part)
