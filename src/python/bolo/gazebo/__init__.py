"""Bolo as Gazebo's thermal camera: `python3 -m bolo.gazebo convert` and `serve`. See docs/gazebo.md."""
