"""Fixtures for the caregiver's tests."""

import pytest


@pytest.fixture(scope="session")
def from_hub():
    """Fetches a model's files, and gives the last one's path. Skips where the hub can't be had."""
    hub = pytest.importorskip("huggingface_hub")

    def fetch(repository, *names):
        try:
            return [hub.hf_hub_download(repository, name) for name in names][-1]
        except Exception as error:
            pytest.skip(f"needs {repository} from the hub ({type(error).__name__})")

    return fetch
