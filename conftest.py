"""Fixtures for every package's tests."""

import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("elija", derandomize=True, deadline=None, database=None, max_examples=30)
settings.load_profile("elija")
# A script's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def user_state(tmp_path_factory):
    """What the tests approve or remember stays out of the user's own home."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture
def open_umask():
    """A file is open to everyone, unless whoever makes it says otherwise."""
    before = os.umask(0)
    yield
    os.umask(before)


@pytest.fixture(scope="session")
def shared():
    """The folder of recordings and reference data that can't be shipped with the project."""
    folder = Path(os.environ.get("ELIJA_DATA", Path(__file__).parent.parent / "shared"))
    if not (folder / "speech").is_dir():
        pytest.skip("needs the reference data in ../shared or $ELIJA_DATA")
    return folder
