"""The built site, a plain file server, and headless Chromium. `tox -e web` runs these tests."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from visiting import Visitor, build


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def hosted(tmp_path_factory):
    """A folder, and its address."""
    folder = tmp_path_factory.mktemp("hosted")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def site(hosted):
    """The usual site's address. It is under a path, as on GitHub Pages."""
    assert (done := build(hosted[0] / "course")).returncode == 0, done.stderr
    return f"{hosted[1]}course/"


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        # With neither, it is the one from `playwright install chromium`.
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def newcomer(chromium, site):
    """Makes a visitor with an empty browser. None may meet an error, or ask another host."""
    contexts, faults = [], []
    home = site.removesuffix("course/")

    def arrive(**options):
        context = chromium.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        context.set_default_timeout(60_000)
        context.on("weberror", lambda event: faults.append(event.error))
        context.on("request", lambda r: home in r.url or faults.append(r.url))
        contexts.append(context)
        return Visitor(context.new_page(), site)

    yield arrive
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def ada(newcomer):
    return newcomer()
