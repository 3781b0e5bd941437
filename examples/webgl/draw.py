#!/usr/bin/env python3
"""Draws a Bolo export with the WebGL2 page in this folder, and saves its °C as bare floats, bottom row first."""
import argparse
import contextlib
import http.server
import os
import queue
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Iterator

PAGE = Path(__file__).resolve().parent
TYPES = {".html": "text/html", ".js": "text/javascript"}
FLAGS = ["--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-watchdog",
         "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
         "--disable-sync"]

Outcome = bytes | str  # the frame, or why there is none


def serve(export: Path, outcomes: "queue.Queue[Outcome]") -> str:
    """Serves the page and the export on loopback, and returns an address that other users cannot guess."""
    root = f"/{secrets.token_urlsafe()}/"
    files = {root + path.relative_to(PAGE).as_posix(): path for path in PAGE.rglob("*")}
    files |= {f"{root}export/{path.name}": path for path in export.iterdir()}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            path = files.get(self.path)
            if not path or not path.is_file():
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", TYPES.get(path.suffix, "application/octet-stream"))
            self.end_headers()
            self.wfile.write(path.read_bytes())

        def do_POST(self) -> None:
            if self.path not in (root + "frame", root + "error"):
                return self.send_error(404)
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(204)
            self.end_headers()
            outcomes.put(body if self.path.endswith("frame") else body.decode())

        def log_message(self, *_: object) -> None:
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}{root}index.html"


@contextlib.contextmanager
def headless(program: str, address: str, outcomes: "queue.Queue[Outcome]") -> Iterator[None]:
    """Keeps the address open in a browser with an empty profile."""
    with tempfile.TemporaryDirectory(prefix="bolo-webgl-") as profile:
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []  # or it would not start
        browser = subprocess.Popen([program, *FLAGS, *as_root, f"--user-data-dir={profile}", address],
                                   stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")

        def watch() -> None:
            log = browser.communicate()[0]  # which ends once its helpers have left the profile too
            outcomes.put(f"{program} ended with status {browser.returncode}\n{log}")

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield
        finally:
            browser.terminate()
            watcher.join()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="a folder that `bolo export` wrote")
    parser.add_argument("out", type=Path, help="the .f32 file to write")
    parser.add_argument("--chromium", default="chromium", help="the browser to run headless, on its SwiftShader")
    parser.add_argument("--wait", action="store_true", help="start none, and print the address to open in your own")
    args = parser.parse_args()
    if not (args.export / "export.json").is_file():
        parser.error(f"{args.export} has no export.json")
    if not args.wait and not shutil.which(args.chromium):
        parser.error(f"cannot find {args.chromium}; install it, or name a browser with --chromium")

    signal.signal(signal.SIGTERM, lambda *_: sys.exit("draw.py: stopped"))  # so that the browser goes too
    outcomes: "queue.Queue[Outcome]" = queue.Queue()
    address = serve(args.export, outcomes)
    if args.wait:
        print("Open", address, flush=True)
    with contextlib.nullcontext() if args.wait else headless(args.chromium, address, outcomes):
        outcome = outcomes.get()
    if isinstance(outcome, str):
        sys.exit(f"draw.py: {outcome}")
    args.out.write_bytes(outcome)


if __name__ == "__main__":
    main()
