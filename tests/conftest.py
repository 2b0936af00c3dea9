"""Generated inputs are the same on every run. For a longer search: --hypothesis-profile=long."""

import gc
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)

gc.set_threshold(100_000)  # compiling makes many objects, and little garbage
os.environ["SIMLIB_COMPILERS"] = "1"  # the tests keep every core busy as it is

# A first call compiles, so nothing here may be timed.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=1000)
settings.load_profile("seeded")


@pytest.fixture
def game(request, monkeypatch):
    """For a test that takes a game's name indirectly: "kuhn" is registered while it runs."""
    if request.param == "kuhn":
        from simlib import rulebook
        from tests.outside_games import kuhn

        monkeypatch.setattr(rulebook, "_registered", {})
        kuhn()
    return request.param


@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if not (chromium := next(found, None)):
        pytest.skip("no chromium is installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS.split())
