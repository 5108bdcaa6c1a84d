import pytest

from tests.views import world as fake_world


@pytest.fixture
def world(tmp_path, monkeypatch):
    """The fake modules and models, with clip.mp4 in the working directory."""
    monkeypatch.chdir(tmp_path)
    fake_world.install()
    return fake_world
