import pytest


def pytest_collect_directory(path, parent):
    """The root is a package, which pytest would otherwise import under the checkout's name."""
    return pytest.Dir.from_parent(parent, path=path)
