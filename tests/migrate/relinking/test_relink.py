"""After any rename each link opens the same file, and only link targets have changed."""

import json
import posixpath
import random
import re
from urllib.parse import quote

import pytest

from stilltrue.cache import Cache
from stilltrue.errors import StilltrueError
from stilltrue.migrate.rename import plan_rename
from stilltrue.migrate.scope_names import plan_scope_names
from stilltrue.paths import folded
from stilltrue.vault.vault import Vault
from tests.conftest import THOROUGH
from tests.migrate.vaults import followed, opened

FOLDERS = ["", "api/", "web-api/", "api/v2/", "api-v2/", "a b/", "a b/api/", "é/", "x/y/z/"]
NAMES = [
    "LOG.md",
    "LOG.md",
    "log.md",
    "api LOG.md",
    "v1.2.md",
    "i.png",
    "i.png.md",
    "it's (é).md",
    "m.canvas",
]
# The generator fences each link's target with these, so the check needs no link parser.
TARGET = re.compile(r"(?<=«\[\[)[^#|\]\\]*|(?<=«\[t\]\()[^#»]*?(?=#|\)»)|(?<=\"file\": \")[^\"]*")


def link(chance, source, files):
    file = chance.choice(files)
    relative = posixpath.relpath(f"/{file}", posixpath.dirname(f"/{source}"))
    tail = "/".join(file.split("/")[-2:])
    target = chance.choice(
        [file, f"/{file}", relative, f"./{relative}", tail, *[file.rpartition("/")[2]] * 4]
    )
    target = chance.choice([target, target.removesuffix(".md"), target.lower(), f"gone/{target}"])
    fragment = chance.choice(["", "", "#H", "#^b"])
    return chance.choice(
        [f"[[{target}{fragment}]]", f"[[{target}{fragment}|l]]", f"[t]({quote(target)}{fragment})"]
    )


def content(chance, path, files):
    links = [f"«{link(chance, path, files)}»" for _ in range(6)]
    if path.endswith(".canvas"):
        nodes = [{"type": "file", "file": chance.choice(files)}, {"type": "text", "text": "\n".join(links)}]
        return json.dumps({"nodes": nodes}, ensure_ascii=False)
    cell = links[0].replace("|", "\\|")
    return (
        f"| a |\n|---|\n| {cell} |\n\n{' '.join(links[1:])}\n\n`[[LOG]]`\n" if path.endswith(".md") else path
    )


def generated(chance, root):
    paths = [chance.choice(FOLDERS) + chance.choice(NAMES) for _ in range(chance.randint(3, 14))]
    files = sorted({folded(path): path for path in paths}.values())
    contents = {path: content(chance, path, files).encode() for path in files}
    return contents, Vault(root, Cache(), contents)


def random_plan(chance, vault):
    if chance.random() < 0.2:
        return plan_scope_names(vault, ["LOG"])
    names = {}
    for old in chance.sample(vault.files, chance.randint(1, min(3, len(vault.files)))):
        alike = [name for name in NAMES if name.rpartition(".")[2] == old.rpartition(".")[2]]
        names[old] = "./" + chance.choice(FOLDERS) + chance.choice(alike)
    return plan_rename(vault, names.items())


@pytest.mark.long
def test_each_link_opens_the_same_file_and_only_targets_change(tmp_path):
    renamed = 0
    for seed in range(20_000 if THOROUGH else 400):
        chance = random.Random(seed)
        before, vault = generated(chance, tmp_path)
        try:
            migration = random_plan(chance, vault)
        except StilltrueError as error:
            assert re.search("exists already|that name too", str(error)), seed
            continue
        renamed += bool(migration.moves)
        moves = dict(migration.moves)
        edited = before | {change.path: change.new for change in migration.changes}
        later = Vault(tmp_path, Cache(), {moves.get(path, path): data for path, data in edited.items()})

        found = opened(later)
        revived = 0
        for source, files in followed(opened(vault), moves).items():
            pairs = list(zip(files, found[source], strict=True))
            assert all(was == now for was, now in pairs if was), seed
            revived += sum(bool(now) for was, now in pairs if not was)
        assert revived == "".join(migration.warnings).count("` will open"), seed
        for path, data in edited.items():
            assert TARGET.sub("", data.decode()) == TARGET.sub("", before[path].decode()), seed
    assert renamed > 200
