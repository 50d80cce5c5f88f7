"""Plan the replacement of one note by another, told on both sides."""

from typing import Any

from stilltrue.changes.plan import Plan, edit_properties, title_for_commit
from stilltrue.errors import StilltrueError
from stilltrue.review.retirement import without_marks
from stilltrue.vault.frontmatter.block import KeyPath
from stilltrue.vault.links.relations import relations
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.links.succession import Succession, line_from
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault


def plan_supersede(vault: Vault, old: Note, new: Note) -> Plan:
    """Whatever is already told stays, so a second run plans nothing."""
    resolver = Resolver(vault.files)
    _refuse_nonsense(vault, resolver, old, new)
    retire = {(old.key("status"),): "superseded", **_link_edits(resolver, old, "superseded_by", new)}
    changes = (
        without_marks(edit_properties(old, retire)),
        edit_properties(new, _link_edits(resolver, new, "supersedes", old)),
    )
    message = f"Supersede {title_for_commit(vault, old)} with {title_for_commit(vault, new)}"
    return Plan(message, tuple(change for change in changes if change.old != change.new))


def _refuse_nonsense(vault: Vault, resolver: Resolver, old: Note, new: Note) -> None:
    for note in (old, new):
        if vault.is_skipped(note.path):
            raise StilltrueError(f"`{note.path}` is a template, generated or excluded. Name another note.")
    if old.path == new.path:
        raise StilltrueError(f"`{old.path}` cannot supersede itself. Give its successor second.")
    telling = (note for note in vault.managed_notes() if "supersede" in note.text.lower())
    succession = Succession({note.path: relations(note) for note in telling}, resolver)
    if old.path in line_from(new.path, succession.successors):
        raise StilltrueError(
            f"`{old.path}` supersedes `{new.path}`, so that would make a circle. "
            "To go back to an earlier decision, write a new note."
        )
    named = [path for path in succession.successors(old.path) if (old.path, path) in succession.told_by_old]
    if named and new.path not in named:
        raise StilltrueError(
            f"`{old.path}` is already superseded by `{named[0]}`. Supersede that note instead."
        )


def _link_edits(resolver: Resolver, note: Note, name: str, other: Note) -> dict[KeyPath, Any]:
    """Add a link to the property `name`, beside those that it holds."""
    told = (found for found in relations(note) if (found.type, found.place) == (name, "frontmatter"))
    if any(resolver.resolve(found.target, note.path) == other.path for found in told):
        return {}
    key, value, link = note.key(name), note.get(name), _wikilink(resolver, note, other)
    if not value:
        return {(key,): link}
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], list):
        value = f"[[{', '.join(map(str, value[0]))}]]"  # YAML's reading of a link without quotes
    return {(key, len(value)): link} if isinstance(value, list) else {(key,): [value, link]}


def _wikilink(resolver: Resolver, source: Note, target: Note) -> str:
    """By name where that is unique, else by path."""
    names = [target.name] if len(resolver.namesakes(target.name)) == 1 else []
    for text in (*names, target.path[: -len(".md")], target.path):
        is_writable = not any(sign in text for sign in ("#", "|", "[[", "]]")) and text == text.strip("] ")
        if is_writable and resolver.resolve(text, source.path) == target.path:
            return f"[[{text}]]"
    raise StilltrueError(
        f"No link can open `{target.path}`: its path holds one of `# | [[ ]]`, or differs from another's "
        "only in case. Rename it with `stilltrue migrate rename`."
    )
