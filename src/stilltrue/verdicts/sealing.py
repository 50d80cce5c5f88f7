"""Seal the fingerprint of code that may hold a credential, so that a vault's readers cannot test guesses.

The key is the repo's first commit, which every full clone has and no note holds. Where a clone has another
key, the stamp fits no code, and its commit is fingerprinted again, as after an upgrade of a grammar.
"""

from contextlib import suppress
from functools import lru_cache
from hashlib import scrypt

from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.symbols.parsing import is_binary
from stilltrue.codebase.symbols.symbol import FINGERPRINT_DIGITS, SIGNATURE_DIGITS, Symbol
from stilltrue.codebase.tracking.location import CodeLocation
from stilltrue.errors import TextError
from stilltrue.masking import may_be_credential
from stilltrue.masking.diffs import masked_lines

_SIGN = "5ea"  # ends a sealed fingerprint, so that the others cost nothing. It fits a stamp of any release
_WITH_A_VALUE = ("value", "field", "key")


def storable(code: CodeLocation) -> str:
    """The code's fingerprint in the form that may leave the repo."""
    snapshot = code.snapshot
    paths = [code.path] if snapshot.source(code.path) else snapshot.files(code.path)
    is_private = any(_may_hold_credential(snapshot, path, code.symbol) for path in paths)
    return _sealed(code) if is_private else code.fingerprint


def fits(stored: str, code: CodeLocation, digits: int | None = None) -> bool:
    """Whether a stored fingerprint, sealed or not, is the code's, as far as its first `digits` tell."""
    wanted = stored[:digits]
    return wanted == code.fingerprint[:digits] or (is_sealed(stored) and wanted == _sealed(code)[:digits])


def is_sealed(stored: str) -> bool:
    return stored.endswith(_SIGN)


def _sealed(code: CodeLocation) -> str:
    """The signature stays apart, for `watch: signature`. It may hold a default password too."""
    key, plain = code.snapshot.first_commit(), code.fingerprint
    digits = _keyed(key, plain[:SIGNATURE_DIGITS])[:SIGNATURE_DIGITS] + _keyed(key, plain)
    return digits[: FINGERPRINT_DIGITS - len(_SIGN)] + _SIGN


@lru_cache(maxsize=2**12)
def _keyed(key: bytes, digits: str) -> str:
    """Slow, as a first commit that is empty has little to guess but its time."""
    return scrypt(digits.encode(), salt=key, n=2**11, r=8, p=1).hex()


def _may_hold_credential(snapshot: Snapshot, path: str, symbol: Symbol | None) -> bool:
    # A key's own lines lack the names above it, as `prod: hunter2` does under `password:`.
    if symbol and symbol.kind in _WITH_A_VALUE and may_be_credential(symbol.name, "any1value"):
        return True
    entry, source = snapshot.entry(path), snapshot.source(path)

    def search() -> bool:
        lines = source.lines(symbol) if source and not is_binary(source.data) else []
        return masked_lines(path, lines) != lines

    with suppress(TextError):  # too large to read, and so to guess
        key = f"credential {entry and entry.id} {path} {symbol and symbol.spans}"
        return snapshot.sources.cache.remember(key, search)
    return False
