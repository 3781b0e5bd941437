"""Draws, labels and ground truth, against the files of `bolo dataset` and `bolo render`."""
import dataclasses
import json
import pickle
import sys

import numpy as np
import pytest

import bolo

STREET = """
[camera]
width = 64
height = 48
position = 0 -30 12
[camera right]
mounted_on = camera
position = 0 -1 0
[sensor]
netd = 0.1
[terrain]
size = 100
[road a]
points = -50 0, 50 0
[class man]
[vary]
camera.fov = uniform 40 60
[scatter cars]
class = car
model = box
scale = 2
road = a
area = -9 -9, 9 9
count = uniform 2 4
"""


@pytest.fixture
def street(tmp_path):
    path = tmp_path / "street.ini"
    path.write_text(STREET)
    return path


def as_recorded(label):
    members = dataclasses.asdict(label)
    return {"class": members.pop("class_name"), **members, "bbox": list(label.bbox)}


def read_flo(path):
    data = path.read_bytes()
    assert np.frombuffer(data, "<f4", 1)[0] == 202021.25
    width, height = np.frombuffer(data, "<i4", 2, 4)
    return np.frombuffer(data, "<f4", offset=12).reshape(height, width, 2)


def test_draws_and_labels_equal_a_datasets(street, program, tmp_path):
    program("dataset", street, "--count", 3, "--seed", 7, "--clip", 2, "--flow", "--classes", "--out", tmp_path / "d")
    scene = bolo.Scene(street)
    for index in 2, 0, 1:
        scene.draw(index, seed=7)
        for number in 2 * index, 2 * index + 1:
            for camera in "", "right":
                folder = tmp_path / "d" / camera
                frame = scene.render(camera=camera, flow=1 / 30, classes=True)
                scene.save(tmp_path / "picture.png")
                assert (tmp_path / "picture.png").read_bytes() == (folder / f"images/{number:06}.png").read_bytes()
                record = json.loads((folder / f"frames/{number:06}.json").read_text())
                assert frame.labels and list(map(as_recorded, frame.labels)) == record["labels"]["objects"]
                assert (frame.flow == read_flo(folder / f"flow/{number:06}.flo")).all() and abs(frame.flow).max() > 0.1
                assert list(frame.class_names) == json.loads((folder / "classes.json").read_text())
            scene.step(1 / 30)
    assert frame.labels.class_names == ("man", "car")


def test_tracks_agree_in_coco_and_mot(street, program, tmp_path):
    program("dataset", street, "--count", 2, "--clip", 3, "--fps", 12.5, "--out", tmp_path / "d")
    coco = json.loads((tmp_path / "d/coco.json").read_text())
    assert [(image["video_id"], image["frame_id"]) for image in coco["images"]] == [divmod(n, 3) for n in range(6)]
    for video in coco["videos"]:
        folder = tmp_path / "d/mot" / video["name"]
        assert "frameRate=12.5\nseqLength=3\nimWidth=64\nimHeight=48" in (folder / "seqinfo.ini").read_text()
        assert (folder / "img1/000003.png").samefile(tmp_path / f"d/images/{3 * video['id'] + 2:06}.png")
        own = [label for label in coco["annotations"] if label["image_id"] // 3 == video["id"]]
        assert np.loadtxt(folder / "gt/gt.txt", delimiter=",") == pytest.approx(np.array([
            [label["image_id"] % 3 + 1, label["instance_id"], *np.add(label["bbox"], (1, 1, 0, 0)), 1, 2,
             1 - label["occluded_share"]] for label in own]))
    tracks = {(label["image_id"] // 3, label["instance_id"], label["track_id"]) for label in coco["annotations"]}
    assert len({track[2] for track in tracks}) == len(tracks) == len(coco["annotations"]) / 3


def test_render_writes_what_python_gets(street, program, tmp_path):
    files = {name: tmp_path / f"{name}.npy" for name in ("classes", "normals", "flow")}
    program("render", street, "--draw", 1, "--fps", 10, "--labels", tmp_path / "labels.json",
            *(word for name, path in files.items() for word in (f"--{name}", path)))
    scene = bolo.Scene(street)
    scene.draw(1)
    frame = scene.render(classes=True, normals=True, flow=0.1)
    for name, path in files.items():
        assert np.load(path).dtype == getattr(frame, name).dtype and np.array_equal(np.load(path), getattr(frame, name))
    saved = json.loads((tmp_path / "labels.json").read_text())
    assert saved["labels"]["objects"] == list(map(as_recorded, frame.labels))
    assert saved["pixel_classes"] == list(frame.class_names) and saved["camera"]["width"] == 64


def test_labels_come_after_any_render_until_the_scene_changes(scene):
    box = scene.add("box", class_name="crate")
    first, second = scene.render(ids=False), scene.render(time=1)
    assert [label.bbox for label in first.labels] == [(38, 30, 4, 4)]
    asked = scene.render(labels=True)
    box.set_pose(position=(1, 0, 0))
    assert first.labels == asked.labels == pickle.loads(pickle.dumps(asked)).labels
    for frame in second, pickle.loads(pickle.dumps(scene.render())):
        with pytest.raises(bolo.InputError, match="labels=True"):
            frame.labels
    with pytest.raises(TypeError, match="seconds"):
        scene.render(flow=True)


def test_a_draw_starts_from_the_scene_before_the_first(street):
    scene = bolo.Scene(street)
    scene.set("camera.width", 20)
    scene.draw(4)
    expected = scene.render().hash()
    scene.set("camera.width", 30)
    scene.step(1)
    scene.draw(4)
    assert scene.render().hash() == expected and scene.camera().width == 20


def test_the_example_makes_frames_in_workers(street, root, run):
    pytest.importorskip("torch")
    example = root / "examples/endless_frames.py"
    alone, forked = (run(sys.executable, example, street, "--workers", n, "--batches", 2).splitlines() for n in (0, 2))
    assert len(alone) == 8 and sorted(forked) == alone and "0 boxes" not in "".join(alone)
