"""Code that has moved to another repo is not gone. The rules go on there, from the step that brought it."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.codebase.history.moves import last_place
from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.definitions import definitions, fate_of, homes
from stilltrue.prose.doubt import GONE, MOVED, PATH_GONE, PATH_MOVED, SIGNATURE, VALUE, doubt_id
from stilltrue.prose.rules.rule import Objection, Rule, SymbolChange
from stilltrue.prose.rules.symbol_changes import said_of, symbol_text
from stilltrue.prose.rules.table import RULES
from stilltrue.prose.stored_moves import StoredMove
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import name_parts

if TYPE_CHECKING:
    from stilltrue.prose.binding.other_repos import NewHome

_BY_KIND = {rule.kind: rule for rule in reversed(RULES)}  # the first of each kind
_MOST_MOVES = 4


class Raised(NamedTuple):
    """An objection, with the rule that raised it and the repo whose step it names."""

    rule: Rule
    code: WordIndex
    objection: Objection


_Check = Callable[[NoteContext, Mention], Iterable[Raised]]


def across_repos(context: NoteContext, mention: Mention, check: _Check, moves: int = 0) -> Iterator[Raised]:
    """What `check` finds. A loss that is a move gives way to what became of the code in its new repo."""
    found = list(check(context, mention))
    if moves == _MOST_MOVES:
        yield from found
        return
    is_lost = any(each.rule.kind == GONE for each in found)
    for each in found:
        kind = each.objection.kind or each.rule.kind
        if kind == PATH_GONE:
            yield _path_outcome(context, each)
        elif kind == GONE and (home := _home_of_name(context, each)):
            yield from _name_outcomes(context, each, home, check, moves)
        else:
            yield each
    for code in context.repos_for(mention) if mention.name and not is_lost else ():
        if unnoticed := _declaration_moved(context, code, mention):
            yield from _name_outcomes(context, *unnoticed, check, moves)


def _home_of_name(context: NoteContext, lost: Raised) -> "NewHome | None":
    from stilltrue.prose.binding.other_repos import follow_definition, follow_word

    code, (_, name, _, file, step, *_) = lost.code, lost.objection
    defined = definitions(code, name, [file], step - 1)
    if defined:
        return follow_definition(context, code, defined[0])
    return follow_word(context, code, name_parts(name)[-1], file, step)


def _declaration_moved(
    context: NoteContext, code: WordIndex, mention: Mention
) -> tuple[Raised, "NewHome"] | None:
    """Find a move that is no `gone`, as the old repo still uses the name, or the note is about both repos."""
    own = name_parts(mention.name)[-1]
    if own not in mention.words or len(context.all_repos) < 2:
        return None
    since = context.window(code, mention).first
    if not code.has_departed(own, since) or homes(code, mention.name, code.tip):
        return None
    from stilltrue.prose.binding.other_repos import follow_definition

    was = definitions(code, mention.name, homes(code, mention.name, since), since)
    if len(was) != 1 or not (home := follow_definition(context, code, was[0])):
        return None
    from stilltrue.prose.rules.name_proof import was_surely_ours

    is_sure = was_surely_ours(context, code, mention, own, (since,), was[0].path)
    lost = Objection(mention, own, "", was[0].path, fate_of(code, was[0]).lost or 0, is_weak=not is_sure)
    return Raised(_BY_KIND[GONE], code, lost), home


def _name_outcomes(
    context: NoteContext, lost: Raised, home: "NewHome", check: _Check, moves: int
) -> Iterator[Raised]:
    from stilltrue.prose.rewriting.repos import places_naming, repo_rewrites

    code, objection, text = lost.code, lost.objection, context.note.text
    mention, name, new_repo = objection.mention, objection.about, home.code.repo.name
    _record(context, lost, home)
    there = list(
        across_repos(context.moved_to(home.code, home.step), mention._replace(file=""), check, moves + 1)
    )
    yield from there
    if any(each.rule.kind == GONE for each in there):
        return  # it was renamed there, or is gone from there too, or has moved on
    told = {each.rule.kind for each in there}
    yield from (each for each in _changes_on_the_way(context, lost, home) if each.rule.kind not in told)
    today = home.definition(home.code.tip)
    said = f"`{name}` is now in the repo {new_repo}, in `{today.path if today else home.path}`"
    moved = Objection(mention, name, said, objection.file, objection.step, MOVED, objection.is_weak, new_repo)
    # While the old repo still uses the name, a sentence that names that repo may be about the use.
    places = places_naming(text, mention, code.repo.name)
    if places and not places_naming(text, mention, new_repo) and not code.has_today(name_parts(name)[-1]):
        yield lost._replace(objection=moved._replace(rewrites=repo_rewrites(text, places, new_repo)))
    else:
        yield lost._replace(objection=moved._replace(excuse="the sentence does not put it in its old repo"))


def _changes_on_the_way(context: NoteContext, lost: Raised, home: "NewHome") -> Iterator[Raised]:
    """Find a value or a signature that changed before the move or with it, which neither history shows."""
    code, mention = lost.code, lost.objection.mention
    since = context.window(code, mention).first
    was = definitions(code, mention.name, homes(code, mention.name, since), since) if mention.name else []
    if len(was) != 1 or not (today := home.definition(home.code.tip)):
        return
    texts = symbol_text(code, was[0]), symbol_text(home.code, today)
    change = SymbolChange(context.note.text, mention, said_of(context, mention), *texts)
    for rule in (_BY_KIND[VALUE], _BY_KIND[SIGNATURE]) if texts[0].code != texts[1].code else ():
        for each in rule.does.compare(change) if rule.does.compare else ():
            yield Raised(rule, home.code, each._replace(step=home.step, file=home.path))


def _path_outcome(context: NoteContext, lost: Raised) -> Raised:
    """The doubt about a lost path, once it has been followed through each repo that it went to."""
    from stilltrue.prose.binding.other_repos import follow_file
    from stilltrue.prose.rewriting.repos import path_rewrites, places_naming

    objection, mention, path = lost.objection, lost.objection.mention, lost.objection.file
    located = context.locate(mention)
    if not located or len(located.paths) > 1:
        return lost
    last, since, now = lost, located.step, None
    for _ in range(_MOST_MOVES):
        if not (home := follow_file(context, last.code, last.objection.file, since)):
            return last
        _record(context, last, home)
        if now := home.path_today():
            break
        step = last_place(home.code, home.path, home.step)[1]
        said = f"`{path}` moved to the repo {home.code.repo.name}, and is gone from there"
        gone = objection._replace(now=said, file=home.path, step=step, rewrites=())
        last, since = Raised(lost.rule, home.code, gone), home.step
    if not home or not now:
        return last
    text, old_repo, new_repo = context.note.text, lost.code.repo.name, home.code.repo.name
    said = f"`{path}` is now " + (f"the repo {new_repo}" if now == "." else f"`{now}` in the repo {new_repo}")
    moved = objection._replace(now=said, kind=PATH_MOVED, state=f"{new_repo} {now}", rewrites=())
    written, names_old = mention.file.rstrip("/"), places_naming(text, mention, old_repo)
    fits = (
        mention.form != "link"
        and not mention.repo
        and f"/{new_repo}/{now}".removesuffix("/.").endswith(f"/{written}")
    )
    is_placed = written.partition("/")[0] == new_repo or places_naming(text, mention, new_repo)
    if fits and (is_placed or (_is_only_an_ending(lost.code, mention, path) and not names_old)):
        return lost._replace(
            objection=moved._replace(kind=MOVED, excuse="the sentence is as true of its new place")
        )
    rewrites = path_rewrites(context.note, mention, path, names_old, new_repo, now)
    return lost._replace(objection=moved._replace(rewrites=rewrites))


def _is_only_an_ending(code: WordIndex, mention: Mention, path: str) -> bool:
    """Whether it leaves open where the path starts. A listing does so only if its root has left too."""
    written = mention.file.rstrip("/")
    if not path.endswith(f"/{written}"):
        return "/" not in written
    if mention.style != "tree":
        return True
    root = path.removesuffix(written) + written.partition("/")[0]
    code.files_read.update(code.files_of(root))
    return not code.has(root, code.tip)


def _record(context: NoteContext, lost: Raised, home: "NewHome") -> None:
    if not lost.code.is_diff:
        left, came = lost.code.commits[lost.objection.step].id, home.code.commits[home.step].id
        move = StoredMove(lost.code.repo.name, left, home.code.repo.name, came, lost.objection.about)
        context.moves.add((*move, doubt_id(lost.rule.kind, lost.objection.about)))
