import pytest


@pytest.fixture
def documents(monkeypatch):
    """Reports are collected and not drawn, since drawing is most of a small batch's time."""
    collected = []
    monkeypatch.setattr("simlib.recipes.batch.write", lambda one, *_: collected.append(one))
    return collected
