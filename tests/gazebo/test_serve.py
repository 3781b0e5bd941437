"""`serve` beside a running Gazebo."""
import itertools
import json
import math
import signal

import numpy as np
import PIL.Image
import pytest
from sdf_text import BOX, SENSORS, heat, mesh, model, sdf, sensor, sensor_plugin, signature, visual, world

import bolo
from bolo.gazebo._libraries import library
from bolo.gazebo._source import Source
from bolo.gazebo._timeline import frames_due
from bolo.gazebo._world_copy import write_world_copy

images = library("gz.msgs", "image_pb2")
Image = images.Image
CameraInfo = library("gz.msgs", "camera_info_pb2").CameraInfo
Poses = library("gz.msgs", "pose_v_pb2").Pose_V
Twist = library("gz.msgs", "twist_pb2").Twist

STREAM = "<topic>eye/image</topic><update_rate>20</update_rate>"
SQUARE = "v 0 -1 -1\nv 0 -1 1\nv 0 1 1\nv 0 1 -1\nf 1 2 3 4\n"  # faces -x


def pixels(image):
    return np.frombuffer(image.data, "u1" if image.pixel_format_type == images.L_INT8 else "<u2").reshape(
        image.height, image.width)


def nanoseconds(message):
    return message.header.stamp.sec * 10**9 + message.header.stamp.nsec


def frame_id(message):
    return {entry.key: entry.value[0] for entry in message.header.data}["frame_id"]


def middle(received):
    """Of the latest image."""
    return pixels(received[-1])[30, 40] if received else None


def robot_track(reports):
    """Rows of nanoseconds, x, y and yaw."""
    robots = ((report, next(pose for pose in report.pose if pose.name == "robot")) for report in reports)
    return np.array([(nanoseconds(report), pose.position.x, pose.position.y,
                      2 * math.atan2(pose.orientation.z, pose.orientation.w)) for report, pose in robots])


def heater_in_picture(x, y, yaw):
    """Left, top, right and bottom, from the numbers in yard.sdf. None once it is no longer wholly ahead."""
    corners = np.array(list(itertools.product((5.5, 6.5), (1, 2), (0, 1)))) - (x, y, 0.5)
    ahead = corners[:, 0] * math.cos(yaw) + corners[:, 1] * math.sin(yaw) - 0.3
    left = corners[:, 1] * math.cos(yaw) - corners[:, 0] * math.sin(yaw)
    focal = 160 / math.tan(0.6)
    columns, rows = 160 - focal * left / ahead, 128 - focal * corners[:, 2] / ahead
    return (columns.min(), rows.min(), columns.max(), rows.max()) if ahead.min() > 0.1 else None


def test_a_robot_drives_past_a_hot_box(simulation, root, tmp_path):
    copy = tmp_path / "headless.sdf"
    serve = simulation.serve(root / "examples/yard.sdf", "--write-world", copy)
    received, infos = simulation.listen("/thermal/image", Image), simulation.listen("/thermal/camera_info", CameraInfo)
    reports = simulation.listen("/world/yard/dynamic_pose/info", Poses)
    wheels = simulation.node.advertise("/cmd_vel", Twist)
    simulation.run(copy, "-r")
    simulation.wait(lambda: received and infos and reports and wheels.has_connections())
    wheels.publish(Twist(linear={"x": 1.5}, angular={"z": -0.03}))
    simulation.wait(lambda: robot_track(reports[-1:])[0, 1] > 7)
    serve.send_signal(signal.SIGINT)
    assert serve.wait(30) == 130 and "Traceback" not in simulation.log("serve")

    track, widths, unseen = robot_track(list(reports)), [], 0
    for image in received:
        assert (image.width, image.height, image.step, image.pixel_format_type) == (320, 256, 640, images.L_INT16)
        assert nanoseconds(image) % 10**8 == 0 and frame_id(image) == "robot::body::thermal"
        box = heater_in_picture(*(np.interp(nanoseconds(image), track[:, 0], track[:, i]) for i in (1, 2, 3)))
        rows, columns = np.nonzero(pixels(image) > 34000)
        if box is None or box[2] < 0:
            assert not len(rows)
            unseen += 1
        elif box[0] > 0:
            assert set(pixels(image)[rows, columns]) == {35000}
            assert (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) == pytest.approx(box, abs=1)
            widths.append(box[2] - box[0])
    assert len(widths) >= 10 and max(widths) > 1.5 * min(widths) and unseen >= 5
    steps = np.diff([nanoseconds(image) for image in received])
    assert steps.min() == np.median(steps) == 10**8

    focal, info = 160 / math.tan(0.6), infos[-1]
    assert (info.width, info.height, frame_id(info)) == (320, 256, "robot::body::thermal")
    assert info.intrinsics.k == pytest.approx([focal, 0, 159.5, 0, focal, 127.5, 0, 0, 1])
    assert info.projection.p == pytest.approx([focal, 0, 159.5, 0, 0, focal, 127.5, 0, 0, 0, 1, 0])
    assert info.distortion.model == CameraInfo.Distortion.PLUMB_BOB and list(info.distortion.k) == [0] * 5
    assert nanoseconds(received[-2]) in map(nanoseconds, infos)


def test_spawns_moves_and_removals(simulation, write, tmp_path, monkeypatch):
    def create(request):
        simulation.call("/world/w/create", "EntityFactory", request)

    def remove(name):
        simulation.call("/world/w/remove", "Entity", f'name: "{name}" type: MODEL')

    monkeypatch.setenv("GZ_SIM_RESOURCE_PATH", str(tmp_path / "library"))
    path = write("world.sdf", world(model("back", visual(BOX, heat(300)), "9 0 0 0 0 0")))
    simulation.run(path, "-r")
    simulation.serve(path)
    received = simulation.listen("/eye/image", Image)

    # The camera itself is spawned, as a robot is from its description.
    create(f"sdf: {json.dumps(sdf(model('robot', sensor(inside=STREAM + '<gz_frame_id>lens</gz_frame_id>'))))}")
    simulation.wait(lambda: middle(received) == 30000)
    assert frame_id(received[-1]) == "lens"

    write("library/panel/square.obj", SQUARE)
    create(f"sdf: {json.dumps(sdf(model('a', visual(mesh('model://panel/square.obj'), heat(400)), '5 0 0 0 0 0')))}")
    simulation.wait(lambda: middle(received) == 40000)
    remove("a")
    simulation.wait(lambda: middle(received) == 30000)

    write("elsewhere/square.obj", SQUARE)
    PIL.Image.new("L", (4, 4), 255).save(tmp_path / "elsewhere/white.png")
    inner = model("inner", visual(mesh("square.obj"), signature("white.png", 300, 420)), "2 0 0 0 0 0")
    nested = f"<include><uri>{write('elsewhere/inner.sdf', sdf(inner))}</uri></include>"
    file = write("outer/b.sdf", sdf(f'<model name="b"><static>true</static>{nested}</model>'))
    create(f'sdf_filename: "{file}" name: "a"')
    simulation.wait(lambda: abs(int(middle(received)) - 42000) < 10)
    simulation.call("/world/w/set_pose", "Pose", 'name: "a" position { y: 5 }')
    simulation.wait(lambda: middle(received) == 30000)

    create(f"sdf: {json.dumps(sdf(model('bad', visual(mesh('nowhere.obj')))))}")
    simulation.wait(lambda: "the spawned model bad is left out" in simulation.log("serve"))
    remove("back")
    simulation.wait(lambda: middle(received) < 29000)


def test_a_reset_brings_back_what_was_removed(simulation, write):
    back = model("back", visual(BOX, heat(300))).replace("<pose>", '<pose relative_to="there">')
    path = write("world.sdf", world('<frame name="there"><pose>9 0 0 0 0 0</pose></frame>', back,
                                    model("rig", sensor(inside=STREAM))))
    simulation.serve(path)
    received = simulation.listen("/eye/image", Image)
    simulation.run(path, "-r")
    simulation.wait(lambda: middle(received) == 30000)
    simulation.call("/world/w/remove", "Entity", 'name: "back" type: MODEL')
    simulation.wait(lambda: middle(received) < 29000)
    simulation.call("/world/w/control", "WorldControl", "reset { all: true }")
    simulation.wait(lambda: middle(received) == 30000)
    assert min(np.diff([nanoseconds(image) for image in received])) < 0


def test_frames_are_dropped_rather_than_late(simulation, write):
    greedy = sensor(inside="<topic>eye/image</topic><update_rate>100000</update_rate>")
    path = write("world.sdf", world(model("rig", greedy)))
    simulation.serve(path)
    infos = simulation.listen("/eye/camera_info", CameraInfo)
    simulation.run(path, "-r")
    simulation.wait(lambda: infos and nanoseconds(infos[-1]) > 2 * 10**9)
    stamps = [nanoseconds(info) for info in list(infos)]
    assert min(np.diff(stamps)) == 10**4 and max(np.diff(stamps)) > 10**8
    assert simulation.log("serve").count("frames are dropped") == 1


@pytest.mark.parametrize("rate", [30, 29.97, 0.3, 1000])
def test_each_frame_is_due_once_however_the_reports_fall(rate):
    reports = [0, *sorted(np.random.default_rng(1).integers(0, 10**10, 200).tolist()), 10**10]
    due = [(frame, start, end) for start, end in zip(reports, reports[1:]) for frame in frames_due(rate, start, end)]
    assert [number for (_, number), _, _ in due] == list(range(1, int(10 * rate) + 1))
    assert all(start < stamp <= end and abs(stamp - number * 1e9 / rate) <= 1 for (stamp, number), start, end in due)
    assert not list(frames_due(rate, 10**10, 0))


def test_steps_of_a_paused_world_and_a_restart(simulation, write):
    masked = "<visibility_mask>1</visibility_mask>"
    eyes = sensor(inside=STREAM) + sensor("coarse", masked, sensor_plugin(resolution=2, max_temp=330), pixels="L8")
    near = visual(BOX, heat(500) + "<visibility_flags>2</visibility_flags>")
    path = write("world.sdf", world(model("rig", eyes), model("near", near, "3 0 0 0 0 0"),
                                    model("far", visual(BOX, heat(360)), "6 0 0 0 0 0")))
    simulation.serve(path)
    received = simulation.listen("/eye/image", Image)
    coarse = simulation.listen("/world/w/model/rig/link/l/sensor/coarse/image", Image)
    for _ in range(2):
        received.clear()
        gazebo = simulation.run(path)
        simulation.call("/world/w/control", "WorldControl", "pause: true")
        simulation.call("/world/w/control", "WorldControl", "pause: true multi_step: 200")
        simulation.wait(lambda: coarse and received and nanoseconds(received[-1]) == 200_000_000)
        assert [nanoseconds(image) // 10**6 for image in received] == [50, 100, 150, 200]
        assert middle(received) == 50000
        assert (middle(coarse), coarse[-1].step, coarse[-1].pixel_format_type) == (165, 80, images.L_INT8)
        simulation.stop(gazebo)


def test_the_copy_of_a_world(write, tmp_path):
    square = write("square.obj", SQUARE)
    custom = '<plugin filename="own" name="Own"><gz:note>a &lt; b</gz:note></plugin><!-- a -- b -->'
    colour = sensor("colour").replace('"thermal"', '"camera"')
    path = write("world.sdf", world(SENSORS, custom, model("m", visual(mesh("square.obj")) + colour)))
    copy = write("elsewhere/notes.txt", "mine").with_name("copy.sdf")
    for _ in range(2):
        with pytest.warns(bolo.BoloWarning, match="<sensor> m::l::colour: it is rendered but not thermal"):
            write_world_copy(Source(path), copy)
    source = Source(copy)
    assert [plugin.name() for plugin in source.world.plugins()] == ["Own", "gz::sim::systems::SceneBroadcaster"]
    assert f"<uri>{square}</uri>" in copy.read_text() and "<gz:note>a &lt; b</gz:note>" in copy.read_text()
    for original, target in (path, path), (path, copy.with_name("notes.txt")), (copy, copy):
        before = target.read_bytes()
        with pytest.raises(bolo.InputError, match="choose another name"):
            write_world_copy(Source(original), target)
        assert target.read_bytes() == before
