"""The merge driver's place in one clone: its config and its `info/attributes`, which no other clone gets."""

import json
import re
import shlex
from pathlib import Path

from stilltrue.errors import StilltrueError
from stilltrue.git.checkout import Checkout
from stilltrue.setup.installation import Command, FileEdit, Installation, launcher, read_exactly

_NAME = "stilltrue"
_SETTING = f"merge.{_NAME}.driver"
_ATTRIBUTE = f" merge={_NAME}"
# Git takes a status over 128, as `merge-file` gives for a binary file, for a crash.
_PLAIN_MERGE = "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1"


def plan_install(checkout: Checkout) -> Installation:
    if (other := _driver_of_notes(checkout)) not in (_NAME, "unspecified", "set", "text"):
        raise StilltrueError(
            f"A git attribute already says how notes are merged in {checkout.top} (`merge`: {other}), "
            "so nothing was changed. Take it out of .gitattributes first."
        )
    edit = _without_line(checkout)
    rest = edit.new or ""
    lines = rest + ("\n" if rest and not rest.endswith("\n") else "") + _line(checkout)
    start = shlex.join([*launcher(), "merge-driver"]).replace("%", "%%")
    driver = f"{start} %O %A %B 2>/dev/null || {_PLAIN_MERGE}"
    setting = _config(checkout, _SETTING, driver, remedy="Check that you may write to its .git/config.")
    is_listed = _line(checkout) in (edit.old or "")
    return Installation([] if is_listed else [edit._replace(new=lines)], before=[setting])


def plan_uninstall(checkout: Checkout) -> Installation:
    edit = _without_line(checkout)
    is_shared = _ATTRIBUTE in (edit.new or "")  # with another vault of this repository
    is_set = checkout.git.ask("config", "--local", "--get", _SETTING) and not is_shared
    removal = _config(checkout, "--remove-section", f"merge.{_NAME}", remedy="Delete it by hand.")
    return Installation([edit], after=[removal] if is_set else [])


def installed_program(checkout: Checkout) -> Path | None:
    """What git starts to merge this vault's notes, if that is our driver."""
    driver = _driver_of_notes(checkout) == _NAME and checkout.git.ask("config", "--get", _SETTING)
    return Path(shlex.split(driver)[0].replace("%%", "%")) if driver else None


def _driver_of_notes(checkout: Checkout) -> str:
    return checkout.git.fields("check-attr", "-z", "merge", "--", "note.md")[-1]


def _line(checkout: Checkout) -> str:
    pattern = "/" + re.sub(r"[][*?\\]", r"\\\g<0>", checkout.prefix) + "**/*.md"
    return f"{json.dumps(pattern, ensure_ascii=False)}{_ATTRIBUTE}\n"


def _without_line(checkout: Checkout) -> FileEdit:
    path = checkout.location.shared / "info" / "attributes"
    old = read_exactly(path)
    return FileEdit(path, old, old and ((old.replace(_line(checkout), "")) or None))


def _config(checkout: Checkout, *words: str, remedy: str) -> Command:
    return Command(("git", "config", "--file", str(checkout.location.shared / "config"), *words), remedy)
