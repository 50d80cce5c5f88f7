"""Rewrite links so that each opens the same file after a set of moves, and check that it does."""

import posixpath
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from stilltrue.changes.plan import Change, Move
from stilltrue.errors import Problem, StilltrueError, TextError
from stilltrue.migrate.relinking import link_targets
from stilltrue.migrate.relinking.disk_links import DiskLinks, with_written_tail
from stilltrue.paths import folded
from stilltrue.vault.documents import is_note
from stilltrue.vault.frontmatter.block import KeyPath
from stilltrue.vault.frontmatter.splice import splice, value_at
from stilltrue.vault.links.outgoing import is_canvas, link_sources, links_of
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.markdown.link_syntax import Link, normal, text_links
from stilltrue.vault.note import MAX_NOTE_BYTES
from stilltrue.vault.stretches import replace_stretches
from stilltrue.vault.vault import Vault, name_key
from stilltrue.wording import listed

# Given a link's source, the link and the file that it opens: the file that it is to open.
Redirect = Callable[[str, Link, str], str]


class Relinked(NamedTuple):
    changes: dict[str, Change]
    links: int  # rewritten
    captured: list[str]  # broken links that a new name brings to life
    bystanders: list[str]  # unchanged, though they move or have a link with a name that does


class Relinker:
    def __init__(self, vault: Vault, moves: Iterable[Move], redirect: Redirect | None = None) -> None:
        self._vault, self._moved, self._redirect = vault, dict(moves), redirect
        self._before = Resolver(vault.files)
        self._after = Resolver(self._moved.get(path, path) for path in vault.files)
        self._names = {name_key(path) for move in self._moved.items() for path in move}
        self._new_names = {name_key(path) for path in self._moved.values()}
        self._disk = DiskLinks(vault, self._moved)
        self._on_disk: dict[str, set[Link]] = {}  # the links of that kind that get a new target
        self._ties: dict[tuple[str, str], bool] = {}

    def relink(self) -> Relinked:
        """Raises StilltrueError, with every cause, unless each link is sure to open the right file."""
        changes, count, captured, bystanders, faults = {}, 0, [], [], []
        expected: dict[str, list[tuple[int, str]]] = {}
        for source in link_sources(self._vault):
            links = links_of(self._vault, source)
            try:
                self._refuse_unreadable(source)
                targets = {}
                for number, link in enumerate(links):
                    is_named = source in self._moved or name_key(link.target) in self._names
                    if not is_named and name_key(link.target.rstrip("/")) not in self._disk.names:
                        continue
                    opened = self._before.resolve(link.target, source)
                    if place := self._disk.place(source, link, bool(opened)):
                        if target := self._disk.new_target(source, link, place):
                            targets[link] = target
                            self._on_disk.setdefault(source, set()).add(link)
                    elif not is_named:
                        continue
                    elif opened:
                        wanted = self._redirect(source, link, opened) if self._redirect else opened
                        expected.setdefault(source, []).append((number, self._new(wanted)))
                        if target := self._new_target(source, link, opened, wanted):
                            targets[link] = target
                    elif found := self._after.resolve(link.target, self._new(source)):
                        captured.append(f"{source}:{link.line}: `{link.target}` will open {found}")
                if targets and self._vault.real_path(source) == source:
                    changes[source] = self._rewrite(source, targets)
                    count += len(targets)
                elif source in expected or source in self._moved:
                    bystanders.append(source)
            except TextError as error:
                faults.append(error.at(source))
        faults = faults or self._broken(changes, expected)
        if faults:
            raise StilltrueError(
                "Nothing was renamed, as links would break:" + listed((f"{fault}." for fault in faults), 50)
            )
        return Relinked(changes, count, captured, bystanders)

    def _new(self, path: str) -> str:
        return self._moved.get(path, path)

    def _new_target(self, source: str, link: Link, opened: str, wanted: str) -> str | None:
        """None when the link can stay as it is."""
        if not link.target:
            return None
        relative = link_targets.is_relative(link, source, opened)
        if wanted == opened and self._can_stay(source, link, opened, relative):
            return None
        here, file = self._new(source), self._new(wanted)
        unique = len(self._after.namesakes(file)) == 1
        for target in link_targets.spellings(link, here, file, relative, unique):
            if self._after.resolve(target, here) == file and not self._is_tied(target, here):
                return None if target == link.target else target
        raise TextError(f"no link can name {file}. Choose another name", link.line)

    def _can_stay(self, source: str, link: Link, opened: str, relative: bool) -> bool:
        here, file = self._new(source), self._new(opened)
        if self._after.resolve(link.target, here) != file:
            return False
        if file != opened:
            is_renamed = normal(posixpath.basename(file)) != normal(posixpath.basename(opened))
            is_respelled = "/" in link.target and folded(file) == folded(opened)
            if is_renamed or is_respelled or link.syntax == "canvas":
                return False
            if "/" in link.target and not relative:
                return False  # it might still match the end of the new path, but only by luck
        if relative and (here, file) != (source, opened):
            return link_targets.leads_from_folder(link.target, here, file)
        may_meet_namesake = here != source or name_key(file) in self._new_names
        return not (may_meet_namesake and self._is_tied(link.target, here))

    def _is_tied(self, target: str, source: str) -> bool:
        """Between namesakes whose paths are equally long, Obsidian's choice is chance."""
        if len(candidates := self._after.candidates(target, source)) < 2:
            return False
        folder = folded(posixpath.dirname(source))
        if (target, folder) not in self._ties:
            winner = self._after.resolve(target, source) or ""
            rank = (len(winner), folded(winner).startswith(folder))
            rivals = [path for path in candidates if len(path) == rank[0]]
            self._ties[target, folder] = not link_targets.is_whole_path(target, winner) and any(
                path != winner and folded(path).startswith(folder) == rank[1] for path in rivals
            )
        return self._ties[target, folder]

    def _rewrite(self, source: str, targets: dict[Link, str]) -> Change:
        data = self._vault.note(source).data if is_note(source) else self._vault.read(source) or b""
        try:
            text = data.decode()
        except UnicodeDecodeError as error:
            raise TextError("it has a link to rewrite, but is not UTF-8. Save it as UTF-8") from error
        cuts = []
        values: dict[KeyPath, Any] = {}
        for link, target in targets.items():
            if link.is_spliceable:
                written = link_targets.as_written(target, link, text, link.start, link.end)
                if link in self._on_disk.get(source, ()) and not link.quote:
                    written = with_written_tail(written, target, text[link.start : link.end], link.target)
                cuts.append((link.start, link.end, link_targets.inside_quotes(written, link.quote)))
            else:
                value = value_at(self._vault.note(source).properties, link.key)
                written = link_targets.as_written(target, link, value, *link.in_value)
                values[link.key] = replace_stretches(value, [(*link.in_value, written)])
        text = replace_stretches(text, cuts)
        return Change(source, data, (splice(text, values) if values else text).encode())

    def _refuse_unreadable(self, source: str) -> None:
        """What we cannot read may hold a link that would break."""
        if is_canvas(source):
            if len(self._vault.read(source) or b"") > MAX_NOTE_BYTES and self._may_link(source):
                raise TextError(f"the canvas is over {MAX_NOTE_BYTES >> 20} MiB. Split it")
            return
        note = self._vault.note(source)
        if not note.problem:
            return
        hidden = text_links(note.text[: note.block.end], 0, [])
        if any(name_key(link.target) in self._names for link in hidden) or (
            not note.data and self._may_link(source)
        ):
            raise TextError(f"its links cannot be read, as {note.problem.message}", note.problem.line)

    def _may_link(self, source: str) -> bool:
        try:
            text = folded((self._vault.read(source) or b"").decode(errors="replace")).replace("%20", " ")
        except OSError:
            return True
        return source in self._moved or any(name in text for name in self._names)

    def _broken(
        self, changes: dict[str, Change], expected: dict[str, list[tuple[int, str]]]
    ) -> list[Problem]:
        """Read the links again from the new text, as Obsidian will."""
        expected = {source: [] for source in self._on_disk} | expected
        real = {source: self._vault.real_path(source) for source in expected}
        later = self._vault.after({path: changes[file].new for path, file in real.items() if file in changes})
        faults = []
        for source, wanted in expected.items():
            old, new = links_of(self._vault, source), links_of(later, source)
            touched = {number for number, _ in wanted}
            touched |= {number for number, link in enumerate(old) if link in self._on_disk.get(source, ())}
            if _shape(old, touched) != _shape(new, touched):
                faults.append(Problem(source, 1, "a new name would upset its Markdown. Choose a plainer one"))
                continue
            faults += [
                Problem(source, new[number].line, f"`{new[number].target}` would not open {file}")
                for number, file in wanted
                if self._after.resolve(new[number].target, self._new(source)) != file
            ]
        return faults


def _shape(links: list[Link], touched: set[int]) -> list[tuple[object, ...]]:
    return [
        (link.fragment, link.syntax, link.embed, link.key, number in touched or link.target)
        for number, link in enumerate(links)
    ]
