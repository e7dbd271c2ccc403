import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file below the working directory, which starts empty."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write
