"""Read `.base` files, and recognise ours wherever the user has moved them."""

import json
import re
from typing import Any

from stilltrue.errors import TextError
from stilltrue.paths import folded
from stilltrue.patterns import regex
from stilltrue.shipped import shipped_folder
from stilltrue.vault.vault import QUEUE_BASE, Vault

QUEUE_VIEW = "Stale"
MAX_BASE_BYTES = 2**20

# Obsidian rewrites a base at every click, and drops comments, but it keeps a key that it does not know.
_MARK = regex(rb"^(?:\xef\xbb\xbf)?stilltrue:[ \t]*[\"']?(\w+)", re.MULTILINE)
_SHIPPED_FOLDERS = ("Templates", "templates", "_templates")
_TEMPLATE_FILTER = '        - file.inFolder("Templates")\n'


def read_base(vault: Vault, path: str) -> dict[str, Any]:
    """A base's YAML, or TextError with the line at fault."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    data = base_bytes(vault, path)
    if len(data) > MAX_BASE_BYTES:
        raise TextError(f"the base is over {MAX_BASE_BYTES >> 20} MiB. Make it smaller")
    try:
        base = YAML(typ="safe", pure=True).load(data)
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it cannot be read"
        line = mark.line + 1 if mark else 1
        raise TextError(f"the base is not valid YAML: {problem}. Correct this line", line) from error
    if not isinstance(base, dict | None):
        raise TextError("the base is not a set of keys, such as `filters` and `views`. Write it as one")
    return base or {}


def views_of(base: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The views by name, in the file's order."""
    views = base.get("views")
    listed = views if isinstance(views, list) else []
    return {str(view["name"]): view for view in listed if isinstance(view, dict) and view.get("name")}


def shipped_base_names() -> list[str]:
    return sorted(file.name for file in shipped_folder("bases").glob("*.base"))


def shipped_base(vault: Vault, name: str) -> bytes:
    """The base as it ships, but leaving out this vault's own template folders too."""
    text = (shipped_folder("bases") / name).read_text(encoding="utf-8")
    for expression in template_filters(vault):
        line = f"        - {json.dumps(expression, ensure_ascii=False)}\n"
        text = text.replace(_TEMPLATE_FILTER, _TEMPLATE_FILTER + line)
    return text.encode()


def template_filters(vault: Vault) -> list[str]:
    """The filters for those template folders of this vault that the shipped bases do not name."""
    folders = [name for name in dict.fromkeys(vault.template_folders) if name not in _SHIPPED_FOLDERS]
    return [f"file.inFolder({json.dumps(name, ensure_ascii=False)})" for name in folders]


def find_base(vault: Vault, name: str) -> str | None:
    """The vault's copy of a shipped base: the file of that name in any folder, else one with its mark."""
    bases = _base_paths(vault)
    named = (path for path in bases if folded(path.rpartition("/")[2]) == folded(name))
    if found := next(named, None):
        return found
    mark = _MARK.findall((shipped_folder("bases") / name).read_bytes())
    return next((path for path in bases if _MARK.findall(base_bytes(vault, path)) == mark), None)


def find_queue_base(vault: Vault) -> str | None:
    """The review queue: ours, also moved or renamed, or one that the user built in its image."""
    home_made = (path for path in _base_paths(vault) if _is_queue(vault, path))
    return find_base(vault, QUEUE_BASE) or next(home_made, None)


def _is_queue(vault: Vault, path: str) -> bool:
    if b"still_true" not in base_bytes(vault, path):
        return False
    try:
        return QUEUE_VIEW in views_of(read_base(vault, path))
    except TextError:
        return False


def _base_paths(vault: Vault) -> list[str]:
    return sorted((path for path in vault.files if path[-5:].lower() == ".base"), key=lambda p: p.count("/"))


def base_bytes(vault: Vault, path: str) -> bytes:
    """Read a base's file. One that cannot be read, or lies outside the vault, counts as empty."""
    try:
        return b"" if vault.is_outside(path) else vault.read(path, MAX_BASE_BYTES + 1) or b""
    except OSError:
        return b""
