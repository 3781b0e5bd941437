"""Lenses against OpenCV itself, where it is installed."""
import numpy as np
import pytest

import bolo

cv2 = pytest.importorskip("cv2")

STAGE = {"camera.position": (0, 0, 0), "camera.rotation": (0, 0, 0), "environment.sky_drop": 0,
         "environment.air_temperature_daytime_coef": 0, "material *.surface": "fixed", "material *.temperature": 11,
         "sensor.blur": 0.7}


@pytest.mark.parametrize("model, focal_length, distortion, widest", [
    ("rational_polynomial", 160, [0.6, -0.1, 0.002, -0.003, 0.02, 0.95, 0.05, 0.03], 0.38),
    ("equidistant", 36, [-0.02, 0.006, -0.001, 0.00005], 1.55)])
def test_points_land_where_cv2_projects_them(tmp_path, model, focal_length, distortion, widest):
    matrix = np.array([[focal_length, 0, 81.3], [0, focal_length + 1, 69.6], [0, 0, 1]])
    file = cv2.FileStorage(str(tmp_path / "c.yaml"), cv2.FILE_STORAGE_WRITE)
    for name, value in [("image_width", 160), ("image_height", 140), ("camera_matrix", matrix),
                        ("distortion_model", model), ("distortion_coefficients", np.array(distortion))]:
        file.write(name, value)
    file.release()
    scene = bolo.Scene(overrides={**STAGE, "sensor.calibration": tmp_path / "c.yaml"})
    ball = scene.add("sphere", "ball")
    scene.set("object ball.scale", 0.1)
    camera = scene.camera()
    assert (camera.matrix == matrix).all() and list(camera.distortion) == distortion

    random = np.random.default_rng(1)
    for angle, around in random.uniform((0, -np.pi), (widest, np.pi), (30, 2)):
        x, y, z = 10 * np.array([np.sin(angle) * np.cos(around), np.sin(angle) * np.sin(around), np.cos(angle)])
        project = cv2.fisheye.projectPoints if model == "equidistant" else cv2.projectPoints
        expected = project(np.array([[[x, y, z]]]), np.zeros(3), np.zeros(3), camera.matrix, camera.distortion)[0]
        ball.set_pose(position=(z, -x, -y))
        temperature = scene.render().temperature
        moments = cv2.moments(temperature - temperature[0, 0])
        assert np.array([moments["m10"], moments["m01"]]) / moments["m00"] == pytest.approx(expected[0, 0], abs=0.05)
