"""Module, crate and package prefixes, which are judged by the file's path alone."""

from collections.abc import Sequence

_RUST_ROOTS = ("crate", "self", "super", "$crate")
_RUST_TARGETS = ("tests", "benches", "examples")


def _components(path: str) -> list[str]:
    *folders, file = path.replace("-", "_").split("/")
    stem = file.partition(".")[0]
    is_folder = stem == "__init__" or file == "mod.rs" or file.endswith((".go", ".java"))
    return folders if is_folder else [*folders, stem]


def _rust_module(path: str) -> tuple[str | None, list[str]]:
    """The folder that the crate is named after, unless that is the repository, and the module's path."""
    names = _components(path)
    folders = path.replace("-", "_").split("/")[:-1]
    roots = [at for at, name in enumerate(folders) if name == "src"]
    roots = roots or [at for at, name in enumerate(folders) if name in _RUST_TARGETS][:1]
    if roots:
        crate, module = names[roots[-1] - 1] if roots[-1] else None, names[roots[-1] + 1 :]
    else:
        depth = min(2 if folders[:1] == ["crates"] else 1, len(folders))
        crate, module = names[depth - 1] if depth else None, names[depth:]
    if module[:1] == ["bin"] and len(module) > 1:
        crate, module = module[1], module[2:]
    return crate, [] if module in (["lib"], ["main"]) else module


def _in_order(wanted: Sequence[str], names: Sequence[str]) -> bool:
    remaining = iter(names)
    return all(name in remaining for name in wanted)


def fits(prefix: Sequence[str], path: str) -> bool:
    """Whether code in this file can go by that prefix. Re-exports leave modules out, so a prefix may too."""
    first, *rest = wanted = [name.replace("-", "_") for name in prefix]
    names = _components(path)
    if _in_order(wanted, names):
        return True
    if path.endswith(".rs"):
        crate, module = _rust_module(path)
        if first in _RUST_ROOTS or (crate and first.endswith(f"_{crate}")):
            return _in_order([name for name in rest if name != "super"], names)
        # A crate need not be named after its folder.
        return first.islower() and rest == module and bool(module or not crate)
    if path.endswith(".go"):
        return not rest and first.islower() and (first == "main" or not names)
    # The repository itself may be the top package.
    return first.islower() and rest == names and bool(names)


def fits_scip(namespaces: Sequence[str], path: str) -> bool:
    """Indexers spell the outer modules each in their own way, so only the innermost is compared."""
    last = namespaces[-1].rpartition("/")[2]
    return last == path.rpartition("/")[2] or fits([last.rpartition(".")[2]], path)


def moved(prefix: Sequence[str], old_path: str, new_path: str) -> list[str]:
    """The prefix, to the same depth, for code that went from one file to another."""
    prefix = list(prefix)
    if not prefix or old_path == new_path:
        return prefix
    if old_path.endswith(".rs"):
        return _moved_in_rust(prefix, old_path, new_path)
    old, new = _components(old_path), _components(new_path)
    if old[-len(prefix) :] != prefix:
        return prefix
    root = old[: -len(prefix)]
    if len(prefix) == 1 and root not in ([], ["src"]):
        return new[-1:]
    if new[: len(root)] == root:
        new = new[len(root) :]
    if prefix[0] in new:
        return new[new.index(prefix[0]) :]
    return new[new.index("src") + 1 :] if "src" in new else new


def _moved_in_rust(prefix: list[str], old_path: str, new_path: str) -> list[str]:
    (old_crate, old), (new_crate, new) = _rust_module(old_path), _rust_module(new_path)
    if old[-len(prefix) :] == prefix:
        return new if prefix == old else new[-len(prefix) :]
    first, *rest = prefix
    if first in old:
        return prefix
    if first not in _RUST_ROOTS and new_crate != old_crate:
        first = new_crate or "crate"
        if old_crate and new_crate and prefix[0].endswith(f"_{old_crate}"):
            first = prefix[0].removesuffix(old_crate) + new_crate.removeprefix(
                prefix[0].removesuffix(old_crate)
            )
    return [first, *(rest if rest != old and _in_order(rest, new) else new)]
