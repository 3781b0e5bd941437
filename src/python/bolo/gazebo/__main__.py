"""The command line. Gazebo's libraries are imported only by the command that needs them."""
import argparse
import sys
from pathlib import Path

from .. import _command


def _convert(options: argparse.Namespace) -> None:
    from ._convert import convert
    convert(options.file, options.output)


def _serve(options: argparse.Namespace) -> None:
    from ._serve import serve
    serve(options.file, dict(options.set), options.threads, options.write_world)


def main() -> int:
    parser = argparse.ArgumentParser("python3 -m bolo.gazebo", description="Bolo as Gazebo's thermal camera.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    about = "Turns an SDF world or model, or a URDF, into a scene."
    convert = commands.add_parser("convert", help=about, description=about)
    convert.add_argument("file", type=Path, metavar="FILE", help="or a model's folder")
    convert.add_argument("-o", "--output", type=Path, required=True, metavar="SCENE.ini")
    convert.set_defaults(work=_convert)

    about = "Publishes the images of a world's thermal sensors, beside a running `gz sim -s`."
    serve = commands.add_parser("serve", help=about, description=about)
    serve.add_argument("file", type=Path, metavar="WORLD.sdf")
    serve.add_argument("--write-world", type=Path, metavar="COPY.sdf",
                       help="first write the world without Gazebo's rendered sensors, for gz sim to run")
    _command.add_scene_options(serve)
    serve.set_defaults(work=_serve)

    options = parser.parse_args()
    return _command.run(lambda: options.work(options))


if __name__ == "__main__":
    sys.exit(main())
