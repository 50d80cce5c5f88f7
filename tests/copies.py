"""Build a scene once, and give each further test a copy of it."""

import functools
import os
from copy import deepcopy
from datetime import date
from pathlib import Path

from tests.world import World, read_files, write_files

_OWN_TO_A_TEST = ("HOME", "PYTEST_CURRENT_TEST")
_THE_WORLD = object()


class MovableWorld(World):
    """The fixture `world`. Caches go by a vault's path, so a scene and its copies all stand at `stage`."""

    def __init__(self, path, stage, new_files):
        super().__init__(path)
        self.stage, self.new_files = stage, new_files

    def move(self, path):
        if path == self.path:
            return
        path.mkdir()
        for child in list(self.path.iterdir()):
            child.rename(path / child.name)
        self.path, self.vault.path, self.code.path = path, path / "vault", path / "repos" / "code"


def built_once(build):
    """For a `build(world, ...)` that only changes the world and HOME, and needs nothing to be patched.

    A world that the test has already changed, or has made itself, gets no copy: `build` runs on it.
    """
    scenes = {}

    @functools.wraps(build)
    def built(world, *args, **options):
        if not isinstance(world, MovableWorld) or read_files(world.path) != world.new_files:
            return build(world, *args, **options)
        world.move(world.stage)
        variables = [each for each in sorted(os.environ.items()) if each[0] not in _OWN_TO_A_TEST]
        key = repr((args, options, variables, read_files(Path.home()), date.today()))
        if key not in scenes:
            result = build(world, *args, **options)
            kept = _THE_WORLD if result is world else deepcopy(result)
            scenes[key] = read_files(world.path), read_files(Path.home()), kept
            return result
        files, home, result = scenes[key]
        write_files(world.path, files)
        write_files(Path.home(), home)
        for folder in (world.vault, world.code):
            folder.git("update-index", "-q", "--refresh")  # to git a new inode looks like an edit
        return world if result is _THE_WORLD else deepcopy(result)

    return built
