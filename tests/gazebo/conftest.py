"""Fixtures for `make test-gazebo`, which runs these tests with no network but their own loopback."""
import os
import signal
import subprocess
import sys
import time
import warnings

import pytest

import bolo
from bolo.gazebo._convert import convert
from bolo.gazebo._libraries import library

PATIENCE = 90  # seconds, after which a test gives up waiting


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in "GZ_SIM_RESOURCE_PATH", "GZ_FUEL_CACHE_PATH", "SDF_PATH", "AMENT_PREFIX_PATH", "GAZEBO_MODEL_PATH":
        monkeypatch.delenv(name, raising=False)
    with warnings.catch_warnings():
        warnings.simplefilter("error", bolo.BoloWarning)
        yield


@pytest.fixture
def write(tmp_path):
    def into_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path
    return into_file


@pytest.fixture
def converted(tmp_path, write):
    def scene_of(text, name="world.sdf"):
        convert(write(name, text), tmp_path / "scene.ini")
        return bolo.Scene(tmp_path / "scene.ini")
    return scene_of


class Simulation:
    """Starts programs, and talks to them."""

    def __init__(self, folder):
        self.folder, self.processes, self.topics = folder, [], []
        self.node = library("gz.transport").Node()

    def start(self, name, *command):
        with open(self.folder / f"{name}.log", "w") as log:
            self.processes.append(subprocess.Popen(list(map(str, command)), stdout=log, stderr=log,
                                                   start_new_session=True))
        return self.processes[-1]

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def serve(self, *arguments):
        process = self.start("serve", sys.executable, "-m", "bolo.gazebo", "serve", *arguments, "--threads", 1)
        self.wait(lambda: "following" in self.log("serve"))
        return process

    def run(self, world, *options):
        return self.start("gz", "gz", "sim", "-s", *options, world)

    def stop(self, process):
        self.processes.remove(process)
        try:
            os.killpg(process.pid, signal.SIGKILL)
        except ProcessLookupError:
            pass
        process.wait()

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            is_well = time.monotonic() < deadline and all(process.poll() is None for process in self.processes)
            assert is_well, "\n".join(log.read_text() for log in self.folder.glob("*.log"))
            time.sleep(0.05)

    def listen(self, topic, kind):
        """A list that the messages are added to."""
        messages = []
        self.topics.append(topic)
        assert self.node.subscribe(kind, topic, messages.append)
        return messages

    def call(self, service, kind, request):
        """From another process, since a request from this one would wait for its own callbacks."""
        self.wait(lambda: service in self.node.service_list())
        done = subprocess.run(["gz", "service", "-s", service, "--reqtype", f"gz.msgs.{kind}", "--reptype",
                               "gz.msgs.Boolean", "--timeout", "20000", "--req", request],
                              capture_output=True, text=True)
        assert "true" in done.stdout, done.stdout + done.stderr

    def close(self):
        for topic in self.topics:
            self.node.unsubscribe(topic)
        for process in list(self.processes):
            self.stop(process)
        time.sleep(0.1)  # for callbacks that are under way


@pytest.fixture
def simulation(tmp_path, monkeypatch):
    routes = [line.split()[0] for line in open("/proc/net/route").readlines()[1:]]
    assert routes == ["lo"], "run these through isolated.sh"
    monkeypatch.setenv("GZ_PARTITION", tmp_path.name)  # so that no test hears of an earlier one's programs
    running = Simulation(tmp_path)
    yield running
    running.close()
