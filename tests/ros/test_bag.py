"""Bags, as rosbags reads them back. `make test-ros` runs these."""
import math
import subprocess
import sys
from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest
from rosbags.highlevel import AnyReader
from rosbags.interfaces import QosDurability

import bolo
from bolo.ros import Bag

RIG = """
[camera]
width = 200
height = 150
fov = 60
path = way.csv
[camera right-1]
mounted_on = camera
position = 0 -0.3 0
[sensor right-1]
k1 = -0.1
p2 = 0.01
[object ball]
model = sphere
position = 8 1 1.5
[material ball]
surface = fixed
temperature = 76.85
"""
BALL = np.array([8, 1, 1.5])


@pytest.fixture
def rig(tmp_path):
    (tmp_path / "way.csv").write_text("time,x,y,z,roll,pitch,yaw\n0,0,0,1,0,0,0\n1,2,1,1,10,-5,12\n")
    (tmp_path / "rig.ini").write_text(RIG)
    return tmp_path / "rig.ini"


def record(*arguments):
    return subprocess.run([sys.executable, "-m", "bolo.ros", *map(str, arguments)], capture_output=True, text=True)


def read(path):
    """The messages of each topic, and each topic's connection."""
    messages = defaultdict(list)
    with AnyReader([path]) as reader:
        for connection, time, data in reader.messages():
            message = reader.deserialize(data, connection.msgtype)
            assert time == nanoseconds(getattr(message, "transforms", [message])[0])
            messages[connection.topic].append(message)
        return messages, {connection.topic: connection for connection in reader.connections}


def nanoseconds(message):
    return message.header.stamp.sec * 10**9 + message.header.stamp.nanosec


def pixels(image):
    assert (image.encoding, image.is_bigendian, image.step) == ("mono16", 0, 2 * image.width)
    return image.data.view("<u2").reshape(image.height, image.width)


def into_child(stamped, point):
    shift, turn = stamped.transform.translation, stamped.transform.rotation
    point, axis = point - (shift.x, shift.y, shift.z), -np.array([turn.x, turn.y, turn.z])
    return point + 2 * np.cross(axis, np.cross(axis, point) + turn.w * point)


def test_tf_and_camera_info_say_where_the_ball_is(rig, tmp_path):
    done = record(rig, "-o", tmp_path / "bag", "--frames", 4, "--fps", 3, "--start", "1700000000.000000001")
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "bag/bag.mcap").read_bytes().startswith(b"\x89MCAP0\r\n")
    messages, connections = read(tmp_path / "bag")
    assert {topic: connection.msgtype for topic, connection in connections.items()} == {
        "/tf": "tf2_msgs/msg/TFMessage", "/tf_static": "tf2_msgs/msg/TFMessage",
        "/camera/image_raw": "sensor_msgs/msg/Image", "/camera/camera_info": "sensor_msgs/msg/CameraInfo",
        "/right_1/image_raw": "sensor_msgs/msg/Image", "/right_1/camera_info": "sensor_msgs/msg/CameraInfo"}
    assert connections["/tf_static"].ext.offered_qos_profiles[0].durability == QosDurability.TRANSIENT_LOCAL
    fixed = {each.child_frame_id: each for each in messages["/tf_static"][-1].transforms}
    moving = {(each.child_frame_id, nanoseconds(each)): each for tf in messages["/tf"] for each in tf.transforms}

    for name, distortion in ("camera", [0] * 5), ("right_1", [-0.1, 0, 0, 0.01, 0]):
        images, infos = messages[f"/{name}/image_raw"], messages[f"/{name}/camera_info"]
        assert [nanoseconds(image) - 1700000000 * 10**9 for image in images] == [1, 333333334, 666666668, 10**9 + 1]
        for image, info in zip(images, infos):
            assert info.header == image.header and (info.width, info.height) == (200, 150)
            assert (info.distortion_model, info.d.tolist()) == ("plumb_bob", distortion)
            assert info.k[0] == pytest.approx(100 / math.tan(math.radians(30)))
            assert np.array_equal(info.p.reshape(3, 4), np.c_[info.k.reshape(3, 3), [0, 0, 0]])
            optical = fixed[image.header.frame_id]
            body = moving[optical.header.frame_id, nanoseconds(image)]
            assert body.header.frame_id == "map"
            seen = info.k.reshape(3, 3) @ into_child(optical, into_child(body, BALL))
            rows, columns = np.nonzero(pixels(image) > 32000)
            assert (columns.mean(), rows.mean()) == pytest.approx(seen[:2] / seen[2], abs=0.4)
            assert pixels(image).max() == 35000


@pytest.mark.parametrize("keys, model, coefficients", [
    ({"fisheye": True, "k1": 0.01, "k4": 0.004}, "equidistant", [0.01, 0, 0, 0.004]),
    ({"k1": 0.1, "p2": 0.002, "k4": 0.3, "k6": 0.01}, "rational_polynomial", [0.1, 0, 0, 0.002, 0, 0.3, 0, 0.01])])
def test_a_recorded_camera_info_gives_the_same_camera_again(rig, tmp_path, keys, model, coefficients):
    rig.write_text(RIG.replace("k1 = -0.1\np2 = 0.01\n", ""))
    frame = bolo.Scene(rig, {f"sensor.{key}": value for key, value in {**keys, "fx": 150}.items()}).render()
    with Bag(tmp_path / "bag") as bag:
        bag.write(frame)
    (info,) = read(tmp_path / "bag")[0]["/camera/camera_info"]
    assert (info.distortion_model, info.d.tolist()) == (model, coefficients)
    (tmp_path / "info.yaml").write_text(f"width: {info.width}\nheight: {info.height}\nk: {info.k.tolist()}\n"
                                        f"distortion_model: {info.distortion_model}\nd: {info.d.tolist()}\n")
    assert bolo.Scene(rig, {"sensor.calibration": "info.yaml"}).render().hash() == frame.hash()


def test_pixels_are_kelvin_in_steps(rig, tmp_path):
    frame = bolo.Scene(rig, {"sensor.netd": 0.5}).render()
    with Bag(tmp_path / "coarse", resolution=0.04, start=Fraction(1, 3), world_frame="odom") as bag:
        bag.write(frame)
    messages, _ = read(tmp_path / "coarse")
    (image,) = messages["/camera/image_raw"]
    assert np.abs(pixels(image) * 0.04 - 273.15 - frame.temperature).max() <= 0.020001
    assert nanoseconds(image) == 333333333 and messages["/tf"][0].transforms[0].header.frame_id == "odom"

    with Bag(tmp_path / "fine", resolution=0.005) as bag, pytest.warns(bolo.BoloWarning, match="saturates at 54.525"):
        bag.write(frame)
    assert np.array_equal(pixels(read(tmp_path / "fine")[0]["/camera/image_raw"][0]) == 65535, frame.ids != 0)


def test_what_a_bag_refuses(rig, tmp_path):
    for options in {"resolution": 0}, {"resolution": math.nan}, {"start": -1}, {"start": 2**31}, {"world_frame": "/a"}:
        with pytest.raises(bolo.InputError, match=next(iter(options))):
            Bag(tmp_path / "bag", **options)
    with pytest.raises(bolo.FileError, match="rig.ini"):
        Bag(rig)
    scene = bolo.Scene(rig, {"camera right_1.position": "0 0 1"})
    with Bag(tmp_path / "bag") as bag:
        bag.write(scene.render(camera="right-1"))
        with pytest.raises(bolo.InputError, match="would be 'right_1'"):
            bag.write(scene.render(camera="right_1"))
        with pytest.raises(bolo.InputError, match="stamp"):
            bag.write(scene.render(time=-1))
    with pytest.raises(bolo.ClosedError):
        bag.write(scene.render())
    assert len(read(tmp_path / "bag")[0]["/tf"]) == 1


def test_a_wrong_camera_leaves_no_bag(rig, tmp_path):
    done = record(rig, "-o", tmp_path / "bag", "--camera", "left")
    assert done.returncode == 1 and done.stderr.startswith("bolo: ") and "[camera left]" in done.stderr
    assert not (tmp_path / "bag").exists()
