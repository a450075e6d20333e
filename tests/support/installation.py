"""Installing Shortlist as a user would, outside the checkout, and starting it."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
import venv
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def copy_source(folder):
    """The checkout without what a build leaves behind, which would leak into a wheel."""
    leftovers = shutil.ignore_patterns(
        ".venv", ".git", ".mypy*", "build", "*.egg-info", "__pycache__", "node_modules"
    )
    return shutil.copytree(ROOT, folder, ignore=leftovers)


def environment_with_requirements(folder):
    """A new environment that borrows this one's libraries, but not its editable Shortlist."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": str(folder), "platbase": str(folder)})
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return Path(paths["scripts"])


def install(scripts, source):
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    run(sys.executable, "-m", "pip", "--python", scripts / "python", "install", *options, source)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command, port, folder, faults=False, **variables):
    """Run a server until the block ends, and check whether it logged a traceback."""
    log = folder / f"server-{port}.log"
    environment = os.environ | {"SHORTLIST_HOME": str(folder / "home")} | variables
    with log.open("w") as output:
        server = subprocess.Popen(
            list(map(str, command)), cwd=folder, env=environment, stdout=output, stderr=output
        )
    try:
        for _ in range(600):
            assert server.poll() is None, log.read_text()
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/"
    finally:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):
            server.wait(30)
        server.kill()
        server.wait()
    assert ("Traceback" in log.read_text()) == faults, log.read_text()


@contextmanager
def paused(url):
    """Of the servers that this process started, the one at this address answers nothing."""
    port = str(urlsplit(url).port)
    (server,) = (each for each in psutil.Process().children() if port in each.cmdline())
    server.suspend()
    try:
        yield
    finally:
        server.resume()
