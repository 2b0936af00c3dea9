"""Watching what reaches the disk."""

import os


def watch_syncs(monkeypatch):
    """Gives `is_synced(path)`. That needs its content synced, and its name in its folder."""
    fsync, synced = os.fsync, {}

    def noting(descriptor):
        fsync(descriptor)
        is_path = os.path.isdir(descriptor)  # noqa: PTH112 (it is no path)
        names = os.listdir(descriptor) if is_path else []  # noqa: PTH208
        synced[os.fstat(descriptor).st_ino] = set(names)

    def is_synced(path):
        path = path.absolute()
        return path.stat().st_ino in synced and path.name in synced.get(
            path.parent.stat().st_ino, ()
        )

    monkeypatch.setattr(os, "fsync", noting)
    return is_synced
