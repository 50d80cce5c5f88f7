"""The vault as every clone will have it after our commit, and what keeps machines from agreeing."""

import glob
import json
from collections.abc import Collection, Iterator

from stilltrue.config import CONFIG_FILE
from stilltrue.errors import StilltrueError
from stilltrue.git.checkout import Checkout
from stilltrue.paths import composed
from stilltrue.vault.documents import is_note
from stilltrue.vault.links.outgoing import is_canvas
from stilltrue.vault.vault import Vault

_LINK_MODE = "120000"
_SETTINGS = (".obsidian/templates.json", ".obsidian/plugins/templater-obsidian/data.json")


def shared_vault(vault: Vault, report: str, ours: Collection[str], warnings: list[str]) -> Vault:
    """The last commit, with the files that are `ours` to commit. The rest may be private, or evicted.

    Raises StilltrueError where a note's shared text cannot be had.
    """
    checkout = vault.checkout
    if checkout is None or checkout.ignored([report]):
        if path := next((path for path in vault.managed_paths if vault.content(path) is None), None):
            raise StilltrueError(f"{path} cannot be read, and what it links to would pass for orphans")
        return vault
    files, links = _committed(checkout)
    if not files and vault.managed_paths:
        warnings.append(f"{report} reports on committed notes only, and there is none yet. Commit the vault.")
    status = set(map(composed, checkout.uncommitted()))
    edited = status - set(map(composed, ours))
    joining = status - edited
    # Of these git's status says nothing: skip-worktree and assume-unchanged.
    edited |= {composed(row[2:]) for row in checkout.git.fields("ls-files", "-vz") if row[0] != "H"}
    on_disk = {composed(path): path for path in (*vault.files, *_SETTINGS)}
    overlay: dict[str, bytes | None] = {}
    for name, path in on_disk.items():
        if name in links:
            is_shared = not vault.is_outside(path) and composed(vault.real_path(path)) in files
        else:
            is_shared = name in files or name in joining or not (vault.root / path).exists()
        if not is_shared and path != report:
            overlay[path] = None
    for name, blob in files.items():
        path = on_disk.get(name, name)
        if path == report or ("/." in f"/{name}" and name not in _SETTINGS):
            continue
        if not (is_note(path) or is_canvas(path) or name in _SETTINGS or path.endswith(".base")):
            overlay |= {} if name in on_disk else {path: b""}
        elif name in edited or vault.content(path) is None:
            overlay[path] = _text_of(checkout, path, blob)
    if CONFIG_FILE in edited or (CONFIG_FILE not in {*files, *links} and vault.read(CONFIG_FILE)):
        overlay |= _shared_settings(vault, [CONFIG_FILE])
    shared = vault.after(overlay) if overlay else vault
    warnings += _disagreements(vault, shared)
    return shared


def skipped_everywhere(vault: Vault, paths: list[str]) -> list[str]:
    """Those that other clones skip too. They would put back the marks that we took from any other."""
    try:
        elsewhere = vault.after(_shared_settings(vault, [CONFIG_FILE, *_SETTINGS])) if paths else vault
    except StilltrueError:
        return paths  # with those settings no other clone runs at all
    return list(filter(elsewhere.is_skipped, paths))


def _shared_settings(vault: Vault, names: list[str]) -> dict[str, bytes]:
    """Those that are committed otherwise than they are here. With no remote, nobody else reads them."""
    checkout = vault.checkout
    if checkout is None:
        return {}
    committed = {name: checkout.read(f"HEAD:{checkout.prefix}{name}") or b"" for name in names}
    differing = {name: data for name, data in committed.items() if data != (vault.read(name) or b"")}
    return differing if differing and checkout.git.ask("remote") else {}


def _committed(checkout: Checkout) -> tuple[dict[str, str], set[str]]:
    """The blob of each plain file, and the symlinks."""
    files, links = {}, set()
    for path, (mode, kind, blob) in checkout.committed().items():
        if mode == _LINK_MODE:
            links.add(composed(path))
        elif kind == "blob":
            files[composed(path)] = blob
    return files, links


def _text_of(checkout: Checkout, path: str, blob: str) -> bytes:
    data = checkout.read(blob)
    # A partial clone may lack the blob, and git-crypt's start with a NUL.
    if data is None or data.startswith(b"\0"):
        raise StilltrueError(f"{path} is changed or missing here, and git cannot give its committed text")
    return data


def _disagreements(vault: Vault, shared: Vault) -> Iterator[str]:
    if vault.config != shared.config:
        is_ignored = vault.checkout and vault.checkout.ignored([CONFIG_FILE])
        remedy = "Git ignores it: commit it with `git add -f`." if is_ignored else "Commit it."
        yield f"{CONFIG_FILE} is not committed as it is here, so other machines disagree. {remedy}"
    if exposed := _exposed_templates(vault, shared):
        yield (
            "git does not share the Obsidian setting that names your templates, so other machines take them "
            f"for notes. Add them to `exclude` in {CONFIG_FILE}: {json.dumps(exposed, ensure_ascii=False)}"
        )


def _exposed_templates(vault: Vault, shared: Vault) -> list[str]:
    unknown = (folder for folder in vault.template_folders if folder not in shared.template_folders)
    return [
        f"/{glob.escape(folder)}/"
        for folder in dict.fromkeys(unknown)
        if any(path.startswith(f"{folder}/") for path in shared.managed_paths)
    ]
