"""Rename notes, attachments and folders so that every link opens the same file afterwards."""

from collections.abc import Iterable, Sequence

from stilltrue.changes.plan import Change, Move
from stilltrue.errors import TextError
from stilltrue.migrate.dependents import mentions
from stilltrue.migrate.destinations import Destinations, refuse_unsafe
from stilltrue.migrate.migration import Migration, Skipped, titled_lists
from stilltrue.migrate.relinking.relink import Redirect, Relinker
from stilltrue.migrate.relinking.unseen_links import left_behind, with_ways_out
from stilltrue.vault.documents import is_note
from stilltrue.vault.frontmatter.splice import splice
from stilltrue.vault.markdown.link_syntax import normal, reported
from stilltrue.vault.note import Note, parse_note
from stilltrue.vault.vault import Vault
from stilltrue.wording import counted, listed


def plan_rename(vault: Vault, names: Iterable[tuple[str, str]], keep_alias: bool = False) -> Migration:
    destinations = Destinations(vault)
    found = {(old, new): destinations.moves(old, new) for old, new in names}
    moves = list(dict.fromkeys(move for moves in found.values() for move in moves))
    made = [(old, new) for (old, new), moves in found.items() if moves]
    if len(made) == 1:
        message = "Rename {} to {}".format(*(moves[0] if len(moves) == 1 else made[0]))
    else:
        message = f"Rename {counted(len(moves), 'file')}"
    done = [f"{old} -> {new}" for old, new in found if not found[old, new]]
    remarks = [f"Nothing to move, as the new name is there already:{listed(done, len(done))}"] if done else []
    return plan_moves(vault, moves, message, keep_alias, remarks=remarks)


def plan_moves(
    vault: Vault,
    moves: list[Move],
    message: str,
    keep_alias: bool,
    redirect: Redirect | None = None,
    remarks: Sequence[str] = (),
) -> Migration:
    if not moves:
        return Migration(message, summary=tuple(remarks))
    refuse_unsafe(vault, moves)
    changes, links, captured, bystanders = Relinker(vault, moves, redirect).relink()
    skipped = []
    for old, path in (move for move in moves if is_note(move.old)):
        note = vault.note(old)
        relinked = parse_note(old, changes[old].new) if old in changes else note
        new = relinked.data if relinked.problem else with_ways_out(relinked, path).encode()
        try:
            if keep_alias:
                new = _with_alias(relinked if new == relinked.data else parse_note(old, new))
        except TextError as error:
            skipped.append(Skipped(old, error.line, f"no alias is added, as {error}"))
        if new != note.data:
            changes[old] = Change(old, note.data, new)
    exposed = [new for old, new in moves if is_note(old) and vault.is_skipped(old) != vault.is_skipped(new)]
    warnings = {
        "These links are broken now, and will open a renamed file:": captured,
        "These bases, queries and settings name something that moves. Update them:": mentions(vault, moves),
        "These paths in HTML or in a definition will break. Update them:": [*left_behind(vault, dict(moves))],
        "These notes move into or out of the templates or an `exclude` pattern:": exposed,
        "These lead outside the vault, so their links are not updated:": [p.path for p in vault.problems],
    }
    return Migration(
        message,
        tuple(changes[path] for path in sorted(changes)),
        tuple(moves),
        summary=(*remarks, f"Links with a new target: {links:,}."),
        warnings=titled_lists(warnings),
        skipped=tuple(skipped),
        replan=lambda later: plan_moves(later, moves, message, keep_alias, redirect),
        bystanders=tuple(path for path in bystanders if path not in changes),
    )


def _with_alias(note: Note) -> bytes:
    """Obsidian Publish redirects from an alias that is a whole path without `.md`."""
    if note.problem:
        raise TextError(note.problem.message, note.problem.line)
    alias, key, aliases = normal(reported(note.path)), note.key("aliases"), note.get("aliases")
    if alias == aliases or (isinstance(aliases, list) and alias in aliases):
        return note.data
    if isinstance(aliases, list | dict):
        return splice(note.text, {(key, len(aliases)): alias}).encode()
    return splice(note.text, {(key,): [alias] if aliases in (None, "") else [aliases, alias]}).encode()
