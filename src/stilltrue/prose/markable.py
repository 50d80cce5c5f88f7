"""Tell which files may get our properties and callout."""

from functools import lru_cache

from stilltrue.codebase.history.words import is_code
from stilltrue.git.checkout import Checkout
from stilltrue.vault.documents import is_hidden, is_note, is_readme_or_agent_file, is_shown
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

_MOST_NOTES_FOR_A_SOURCE = 10


def takes_marks(note: Note, vault: Vault) -> bool:
    """Whether it is a note, and no README or agent file of a code repo. One with anchors asks for marks."""
    if not is_shown(note.path):
        return False
    if not is_readme_or_agent_file(note.path) or note.get("code_refs"):
        return True
    return not (vault.checkout and _is_code_repo(vault.checkout))


@lru_cache(maxsize=1)
def _is_code_repo(checkout: Checkout) -> bool:
    """Whether it has source beside the vault, or much in it. A few scripts among many notes do not count."""
    if not checkout.head():
        return False
    paths = checkout.git.fields("ls-tree", "-rz", "--name-only", "--full-tree", checkout.tip)
    code = [path for path in paths if is_code(path) and not is_hidden(path)]
    if not all(path.startswith(checkout.prefix) for path in code):
        return True
    return bool(code) and len(code) * _MOST_NOTES_FOR_A_SOURCE >= sum(map(is_note, paths))
