import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import installation
import pytest
from driving import WATCH_SOCKETS
from leaves import drawn_leaves, real_leaves
from playwright.sync_api import expect, sync_playwright

# It only ends a hang. A first photo takes ten seconds alone, and a minute beside busy workers.
PATIENCE_MS = 180_000


@pytest.fixture(scope="package")
def browser():
    # The shell is the same engine without a window around each page, and takes a quarter less time.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("SHORTLIST_TEST_BROWSER") or next(
        filter(None, map(shutil.which, names)), None
    )
    if not path:
        pytest.skip("needs Chromium: put it on the PATH, or set SHORTLIST_TEST_BROWSER")
    expect.set_options(timeout=PATIENCE_MS)
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet + camera)


@pytest.fixture
def open_page(browser):
    """Open a URL in a fresh browser profile. Whatever a page asks of another host is a failure."""
    contexts, outside = [], []

    def block(route):
        outside.append(route.request.url)
        route.abort()

    def open_url(url, width=1400, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 1200}, **options))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        contexts[-1].route(lambda url: url.startswith("http") and "//127.0.0.1:" not in url, block)
        contexts[-1].add_init_script(WATCH_SOCKETS)
        page = contexts[-1].new_page()
        page.goto(url)
        return page

    yield open_url
    for context in contexts:
        context.close()
    assert outside == []


@pytest.fixture(scope="package")
def start_server(browser, installed_command, tmp_path_factory):
    @contextmanager
    def start(*arguments, folder=None, slow=False, **variables):
        port, program = installation.free_port(), [installed_command]
        if slow:
            script = installation.ROOT / "tests" / "support" / "slow_server.py"
            program = [installed_command.with_name("python"), script]
        command = [*program, *arguments, "--port", port, "--no-browser"]
        folder = folder or tmp_path_factory.mktemp("server")
        with installation.serving(command, port, folder, **variables) as url:
            yield url

    return start


@pytest.fixture(scope="package")
def url(start_server):
    with start_server() as address:
        yield address


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The slow server's."""
    return tmp_path_factory.mktemp("slow")


@pytest.fixture(scope="module")
def slow(start_server, folder):
    """One for all of a file's tests, since loading torch takes longer than most of them do."""
    with start_server(folder=folder, slow=True) as url:
        yield url


@pytest.fixture(scope="package")
def leaf_photos():
    """Forty JPEGs for each species: the real ones if they are there, and otherwise drawings."""
    return (
        real_leaves(Path(folder))
        if (folder := os.environ.get("SHORTLIST_TEST_DATA"))
        else drawn_leaves()
    )
