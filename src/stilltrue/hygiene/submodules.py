"""The vault's submodules in the hygiene note, each at the commit that the vault records for it."""

from stilltrue.git.checkout import Checkout
from stilltrue.hygiene.vault_links import VaultLinks
from stilltrue.paths import composed
from stilltrue.vault.documents import is_hidden, is_note
from stilltrue.vault.links.outgoing import is_canvas
from stilltrue.vault.vault import Vault

Files = dict[str, bytes]


def submodules_of(vault: Vault) -> dict[str, Files | None]:
    """Return each submodule's files by its folder, or None where this clone lacks them."""
    commits = vault.checkout.submodules() if vault.checkout else {}
    return {
        composed(folder): _files(vault, folder, commit)
        for folder, commit in commits.items()
        if not is_hidden(folder)
    }


def linked_submodules(shared: Vault, report: str, submodules: dict[str, Files | None]) -> dict[str, Files]:
    """Return those that a link leads into or out of. The others, such as libraries, are no part of it."""
    present = {folder: files for folder, files in submodules.items() if files}
    if not present:
        return {}
    folder_of = {path: folder for folder, files in present.items() for path in files}
    sheets = VaultLinks(with_submodules(shared, present), report, view="submodules").sheets
    ends = ({folder_of.get(path), folder_of.get(to)} for path, sheet in sheets.items() for to in sheet.opens)
    linked = {folder for pair in ends if len(pair) > 1 for folder in pair}
    return {folder: files for folder, files in present.items() if folder in linked}


def with_submodules(shared: Vault, submodules: dict[str, Files]) -> Vault:
    files = {path: data for each in submodules.values() for path, data in each.items()}
    return shared.after(files) if files else shared


def _files(vault: Vault, folder: str, commit: str) -> Files | None:
    if (found := Checkout.at(vault.root / folder)) is None:
        return None
    inner, files = Checkout(found.top, found.location, commit), {}
    try:
        for path, blob in inner.committed_blobs().items():
            if not is_hidden(path):
                data = inner.read(blob) if is_note(path) or is_canvas(path) else b""
                files[composed(f"{folder}/{path}")] = data or b""
    finally:
        inner.git.close()
    return files or None
