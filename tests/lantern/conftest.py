import pytest

from lantern.home import Home


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    return Home(tmp_path / "home")
