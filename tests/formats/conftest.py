import pytest

from byplay.addon.formats.reading import read_dialogue


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as a file with the given suffix."""

    def read(content, suffix=".txt"):
        path = tmp_path / f"script{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_dialogue(path)

    return read


@pytest.fixture
def said(read):
    """Reads text as pairs of speaker and words."""
    return lambda *file: [(line.speaker, line.text) for line in read(*file).lines]
