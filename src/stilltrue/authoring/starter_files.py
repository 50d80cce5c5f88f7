"""The files that a vault needs, as a plan. Whatever the vault already has stays as it is."""

import glob
import json
import os

from stilltrue.authoring.templates import own_template, shipped_template, template_folder, template_name
from stilltrue.changes.plan import Change, Plan
from stilltrue.config import CONFIG_FILE
from stilltrue.obsidian.bases import find_base, find_queue_base, shipped_base, shipped_base_names
from stilltrue.obsidian.git_plugin import SYNCED_REVERIFY_DAYS, has_obsidian_git
from stilltrue.paths import folded
from stilltrue.vault.note import TYPES
from stilltrue.vault.vault import QUEUE_BASE, Vault

_CONFIG = """\
# stilltrue's settings for this vault, shared by every machine that syncs it.
# Where the code repos lie differs by machine, so `stilltrue init --repos DIR` keeps that elsewhere.

# A living note is marked when the code contradicts one of its sentences. To go by anchors alone:
# prose = false

# How many days pass before a note that still holds gets a new `verified` date.
{reverify}

# What a stale note's callout shows: "commits", "diff" (source lines too) or "none".
# evidence = "commits"

# Notes to leave alone, as in .gitignore.
{exclude}

# Note types and statuses of your own. Notes with such a status are checked, like active ones.
# types = ["meeting", "plan"]
# statuses = ["proposed"]

# Rules that `stilltrue lint` should skip. `stilltrue lint --help` lists them.
# [lint]
# disable = ["missing-project-tag"]

# Judge a repo at another revision than its default branch.
# [repos.my-repo]
# rev = "origin/release"
"""
_SYNCED = f"""\
# obsidian-git syncs this vault, and a date that changed daily would invite merge conflicts.
reverify_days = {SYNCED_REVERIFY_DAYS}"""


def plan_init(vault: Vault) -> Plan:
    reverify = _SYNCED if has_obsidian_git(vault) else "# reverify_days = 1"
    files = {CONFIG_FILE: _CONFIG.format(reverify=reverify, exclude=_exclude(vault)).encode()}
    for name in shipped_base_names():
        if not (find_queue_base(vault) if name == QUEUE_BASE else find_base(vault, name)):
            files[name] = shipped_base(vault, name)
    folder = template_folder(vault)
    if not vault.is_outside(folder):
        for note_type in TYPES:
            if not own_template(vault, note_type):
                files[f"{folder}/{template_name(note_type)}"] = shipped_template(note_type)
    taken = set(map(folded, vault.files))
    free = (path for path in files if folded(path) not in taken and not os.path.lexists(vault.root / path))
    return Plan("Set up stilltrue", tuple(Change(path, None, files[path]) for path in free))


def _exclude(vault: Vault) -> str:
    if not vault.template_folders:
        return '# exclude = ["Clippings", "Archive/**"]'
    patterns = [f"/{glob.escape(folder)}/" for folder in dict.fromkeys(vault.template_folders)]
    reason = "# The templates are named for machines that lack Obsidian's settings."
    return f"{reason}\nexclude = {json.dumps(patterns, ensure_ascii=False)}"
