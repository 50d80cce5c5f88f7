"""`value`: the passage gives the value that a constant, a default or a setting had, and it has another.

It is firm only where the sentence plainly states the value, and the source has one definition of it.
"""

import math
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.literals.bindings import (
    UNSET,
    Binding,
    Value,
    Values,
    bindings,
    seconds_per_unit,
)
from stilltrue.codebase.literals.past_values import (
    has_default_apart,
    values_at,
    values_on_its_lines,
)
from stilltrue.codebase.literals.roles import Role, is_source
from stilltrue.codebase.literals.units import seconds_in, unit_in_name
from stilltrue.masking import MASK, may_be_credential
from stilltrue.masking.diffs import is_secret_file
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.definitions import first_step
from stilltrue.prose.cues.values import DEFAULT
from stilltrue.prose.fixes import Rewrite
from stilltrue.prose.rewriting.values import quantity_of, value_rewrites
from stilltrue.prose.rules.asides import past_change_cue
from stilltrue.prose.rules.merged_values import MOST_FILES, is_stated_plainly, may_be_merged, revaluations
from stilltrue.prose.rules.rule import Objection, SymbolChange
from stilltrue.prose.rules.statements import (
    Stated,
    Tone,
    default_below,
    may_speak_of_default,
    setting_in,
    stated,
)
from stilltrue.prose.rules.symbol_changes import changed_quotes, objections_to_symbol
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import name_parts

_VERSION = regex(r"(\d+\.\d+)\.\w+")
_NOT_SHOWN = "`{}` has changed, and is not shown as it may be a credential"
_DEPLOYMENT = regex(
    r"(?:^|/)(?:\.env|\.git\w+/|(?:charts|helm|k8s|kubernetes|deploy\w*|infra\w*)/|(?:Docker|Make|[Jj]ust)file)"
    r"|compose|example|sample|template"
)


def looks_at(mention: Mention) -> bool:
    if mention.is_loose:  # a value in an example is seldom the default
        return mention.style == "plain" and setting_in(mention) in mention.words
    return bool(mention.name or setting_in(mention) in mention.words)


def ids(text: str, mention: Mention, passage: list[Mention]) -> Iterable[str]:
    return (_about(setting_in(mention), each) for each in stated(text, mention, passage))


def _about(name: str, value: Value) -> str:
    """The ids that notes have stored since release 0.3 take a version such as 2.32.1 for the number 2.32."""
    version = _VERSION.fullmatch(value) if isinstance(value, str) else None
    return f"{name} {float(version[1]) if version else value}"


def check(context: NoteContext, code: WordIndex, mention: Mention) -> Iterator[Objection]:
    """Check the value that is given for the name, and those given for what its symbol holds."""
    yield from filter(None, [_own_value(context, code, mention)])
    is_symbol = mention.name and mention.words and not mention.is_loose
    quotes = changed_quotes(context, code, mention) if is_symbol else ()
    if any(bindings(atom, then) != bindings(atom, now) for atom, then, now in quotes):
        yield from objections_to_symbol(context, code, mention, compare)


def compare(change: SymbolChange) -> Iterator[Objection]:
    text, _, passage, before, now = change
    for mention in passage:
        own = name_parts(mention.name)[-1]
        if mention.name and (had := bindings(own, before.code)):
            said, has = stated(text, mention, passage), bindings(own, now.code)
            if found := _changed_value(text, mention, passage, said, had, has, now.code):
                # With no symbol, other files may define the name too.
                is_proof = now.symbol and is_source(now.path)
                yield found._replace(file=now.path, is_weak=found.is_weak or not is_proof)


def _changed_value(
    text: str, mention: Mention, passage: list[Mention], said: Stated, before: Values, now: Values, code: str
) -> Objection | None:
    """Object if the sentence states an old value and no new one. `code` is today's."""
    had = (value for value in before if value in said)
    was = max(had, key=lambda value: (said[value].tone, before[value].role), default=None)
    sentence = text[slice(*mention.sentence)]
    own = setting_in(mention)
    if was is None or _agrees(own, said, now) or past_change_cue(sentence):
        return None
    old, alike = before[was], _successors(was, now)
    if any(each.spelling == old.spelling for each in alike):
        return None  # it has the same value, so the note's unit was never right
    defined = [each for each in alike if each.role]
    new = [*dict.fromkeys(each.spelling for each in (defined if old.role else alike))]
    # A constant may hold the name of a variable of the environment, which is not its value.
    if not 0 < len(new) <= 2 or any(each.strip("\"'") == own for each in new):
        return None
    # `mode = "fast"` is mostly a case or an instruction, as long as the code still knows that choice.
    is_choice = was in ("true", "false", "None") or (isinstance(was, str) and old.spelling in code)
    is_claim = said[was].tone == Tone.PLAIN or (said[was].tone == Tone.ASSIGNED and old.role == Role.CONSTANT)
    is_in_cell = said[was].tone == Tone.ASSIGNED and "|" in sentence and mention.text == setting_in(mention)
    if is_choice and not (is_claim or is_in_cell or DEFAULT.pattern.search(sentence)):
        return None
    has_new_unit = not now.keys().isdisjoint(said)
    is_loose = mention.is_loose or said[was].spelled.is_loose or any(each.is_loose for each in (old, *alike))
    # An empty string, or a flag's zero, mostly stands for "not given", with the default set elsewhere.
    may_be_unset = new in (['""'], ["''"]) or (own.startswith("--") and new in (["0"], ["0.0"]))
    # So does a default of `None`, often enough.
    is_unset = may_be_unset or (new == ["None"] and old.role != Role.CONSTANT)
    is_proof = is_claim and old.role and len(new) == 1 and not is_unset
    said_now = f"`{own}` is now {' or '.join(new)}, not {old.spelling}"
    rewrites: tuple[Rewrite, ...] = ()
    state = " ".join(new)
    if any(may_be_credential(own, each) for each in (*new, old.spelling)):
        said_now = _NOT_SHOWN.format(own)
        state = MASK  # the note stores a digest of it, against which guesses could be tested
    elif len(new) == 1 and said[was].tone != Tone.NEARBY and not may_be_unset:
        literals = _readings_of(old.spelling, before), _readings_of(new[0], now)
        rewrites = value_rewrites(text, mention, passage, said[was].spelled, *literals)
    found = Objection(
        mention, _about(own, was), said_now, is_weak=not is_proof, state=state, rewrites=rewrites
    )
    return found._replace(form="free value") if is_loose or has_new_unit else found


def _agrees(name: str, said: Stated, values: Values) -> bool:
    """Whether the code has a value that is stated, in the same unit where both give one."""
    for value in said.keys() & values.keys():
        spelled, spelling = said[value].spelled, values[value].spelling
        ours, theirs = seconds_in(spelled.unit), seconds_per_unit(spelling) or unit_in_name(name)
        if isinstance(value, str) or not ours or not theirs:
            return True
        number = quantity_of(_readings_of(spelling, values)).number
        if math.isclose(value / spelled.scale * ours, number * theirs):
            return True
    return False


def _successors(was: Value, now: Values) -> list[Binding]:
    """The values that may have taken an old one's place: those of its sort, or else `None` and the like."""
    unset = [each for value, each in now.items() if value in UNSET.values() and each.is_loose]
    alike = [
        each
        for value, each in now.items()
        if each not in unset and (was in UNSET.values() or _sort_of(value) == _sort_of(was))
    ]
    return [each for each in alike if not each.is_loose] or alike or unset


def _readings_of(spelling: str, values: Values) -> Values:
    return {value: each for value, each in values.items() if each.spelling == spelling}


def _sort_of(value: Value) -> type:
    """Tell truth values, strings and numbers apart: a flag's help text is not its new default."""
    return bool if value in ("true", "false") else str if isinstance(value, str) else float


def _own_value(context: NoteContext, code: WordIndex, mention: Mention) -> Objection | None:
    if (own := setting_in(mention)) not in mention.words:
        return None
    mark = len(code.files_read)
    words = dict.fromkeys([own.lstrip("-"), own.lstrip("-").replace("-", "_")] if "-" in own else [own])
    if not code.is_diff and not any(code.few_holders(word, MOST_FILES) for word in (*words, own.lower())):
        return None  # as `_revalued` would find, after far more work
    passage, since = context.note.text[slice(*mention.passage)], context.window(code, mention).first
    may_give_default = "|" in passage or may_speak_of_default(passage)
    may_give_default = may_give_default or bool(default_below(context.note.text, mention))
    apart = partial(_declares_apart, own)
    may_give_default = may_give_default and any(
        code.changed_holders(word, since, apart) for word in (*words, own.lower())
    )
    has_changed = may_give_default or any(code.has_departed(word, since) for word in (*words, own.lower()))
    if not has_changed and not may_be_merged(code, own, since):
        return None
    said = stated(context.note.text, mention, context.neighbours(mention))
    if not said:
        code.files_read.forget(mark)
    if not said or not (has_changed or is_stated_plainly(own, said)):
        return None
    if own.isupper() and _is_derived(code, own):
        words = {own.lower(): None}
    found = (_revalued(context, code, mention, word, said, may_give_default) for word in words)
    return next(filter(None, found), None)


def _declares_apart(name: str, path: str) -> bool:
    """Whether the file may give the name its default on a line that lacks the name."""
    return path.endswith((".rs", ".rb")) or (name.startswith("--") and is_source(path))


def _is_derived(code: WordIndex, variable: str) -> bool:
    """Whether a loader of settings reads `POOL_SIZE` into the field `pool_size`, which has the default."""
    holders = code.holders_today(variable)
    is_declared = (
        values_on_its_lines(code, variable, path, code.tip) or code.may_declare(path, variable, code.tip)
        for path in filter(is_source, holders[:MOST_FILES])
    )
    # Over a diff, to look for a word searches the whole repo.
    return (
        bool(holders) and not any(is_declared) and any(map(is_source, code.holders_today(variable.lower())))
    )


def _revalued(
    context: NoteContext, code: WordIndex, mention: Mention, word: str, said: Stated, may_give_default: bool
) -> Objection | None:
    """Find the step that took away the value that is stated for the word.

    Any value that it has had since counts, as a corrected number leaves the mention as old as it was.
    """
    owners, since = name_parts(mention.name)[:-1], context.window(code, mention).first
    files = code.holders_today(word)
    if owners:
        holding = set(code.holders_today(owners[-1]))
        files = [path for path in files if path in holding or owners[-1] in path]
    if not 0 < len(files) <= MOST_FILES:
        return None
    departures = code.departures(word, since)[:MOST_FILES]
    apart = [path for path in files if _declares_apart(setting_in(mention), path)]
    # Most of the lines that went gave it no value, which shows without taking the comments out.
    likely = (
        (step, path)
        for step, path in sorted(departures, key=lambda place: not is_source(place[1]))
        if not said.keys().isdisjoint(values_on_its_lines(code, word, path, step - 1))
    )
    for step, path in chain(
        likely, _new_defaults(code, word, apart, since, said) if may_give_default else ()
    ):
        if owners and not (code.holds(path, owners[-1], step) or owners[-1] in path):
            continue
        today = {each: values_at(code, word, each, code.tip) for each in files}
        before, after = (values_at(code, word, path, at) for at in (step - 1, step))
        # It may have moved in the commit that changed it. A file that had a value before has a namesake.
        earlier = (values_at(code, word, each, step - 1) for each in _counted(path, today))
        if not after and any(earlier):
            continue
        if found := _held_against(context, code, mention, word, said, (path, before, after), today):
            if _holds_elsewhere(context, code, mention, word, said):
                return None
            return found._replace(file=path, step=_last_change(code, word, path, step))
    if is_stated_plainly(setting_in(mention), said) and code.has_merged(since):
        return _revalued_on_a_branch(context, code, mention, word, said, files)
    return None


def _revalued_on_a_branch(
    context: NoteContext, code: WordIndex, mention: Mention, word: str, said: Stated, files: list[str]
) -> Objection | None:
    """Find the commit that took the value away on a branch that was merged, or the merge that dropped it."""
    today: dict[str, Values] = {}
    for path in filter(is_source, files):
        today[path] = values_at(code, word, path, code.tip)
        if _agrees(word, said, today[path]):
            return None
    for commit, step, path, before, after in revaluations(context, code, mention, word, said, today):
        if found := _held_against(context, code, mention, word, said, (path, before, after), today):
            if _holds_elsewhere(context, code, mention, word, said):
                return None
            now, merged = (values_at(code, word, path, at).keys() for at in (code.tip, step))
            if merged != now:
                return found._replace(file=path, step=_last_change(code, word, path, step + 1))
            is_cause = after.keys() == now and not code.is_diff
            return found._replace(file=path, step=step, commit=commit if is_cause else None)
    return None


def _last_change(code: WordIndex, word: str, path: str, first: int) -> int:
    """The step, this one or a later, at which the file came to give the word the values that it gives
    today.
    """
    today = values_at(code, word, path, code.tip).keys()
    steps = code.changes(path, first - 1)
    return first_step(steps, lambda step: values_at(code, word, path, step).keys() == today)


def _holds_elsewhere(
    context: NoteContext, code: WordIndex, mention: Mention, word: str, said: Stated
) -> bool:
    """Whether another of the note's repos still has the value, so that the sentence may mean that one."""
    for other in (each for each in context.consult(mention) if each is not code):
        files = [*filter(is_source, other.holders_today(word))][:MOST_FILES]
        if any(not said.keys().isdisjoint(values_at(other, word, path, other.tip)) for path in files):
            return True
    return False


def _counted(path: str, today: dict[str, Values]) -> list[str]:
    """The files whose values count beside this one's: for source, only other source that gives one."""
    return [each for each, values in today.items() if not is_source(path) or (values and is_source(each))]


def _held_against(
    context: NoteContext,
    code: WordIndex,
    mention: Mention,
    word: str,
    said: Stated,
    change: tuple[str, Values, Values],
    today: dict[str, Values],
) -> Objection | None:
    """Hold the stated value against one change in one file. Settings only override what the source gives."""
    path, before, after = change
    sources = {each: values for each, values in today.items() if values and is_source(each)}
    named = tuple(f"/{each.file}" for each in context.neighbours(mention) if each.file)
    if not is_source(path) and (sources or _DEPLOYMENT.search(path)) and not f"/{path}".endswith(named):
        return None
    everywhere = {value: each for file in _counted(path, today) for value, each in today[file].items()}
    if _agrees(word, said, {**after, **everywhere}):
        return None
    now = today.get(path) or everywhere
    passage, code_today = context.neighbours(mention), code.text(path, code.tip)
    found = _changed_value(context.note.text, mention, passage, said, before, now, code_today)
    rivals = [path] if f"/{path}".endswith(named) and path in sources else sources
    declared = [each for file in rivals for each in sources[file].values() if each.role]
    defined = {each.spelling for each in [each for each in declared if not each.is_loose] or declared}
    if not found:
        return None
    if not today.get(path) and any(today[file] and is_secret_file(file) for file in _counted(path, today)):
        found = found._replace(now=_NOT_SHOWN.format(word), state=MASK, rewrites=())  # it has moved there
    is_weak = found.is_weak or not is_source(path) or len(defined) != 1
    may_mean_namesake = len(defined) > 1 or (is_weak and len(rivals) > 1)
    return found._replace(is_weak=is_weak, rewrites=() if may_mean_namesake else found.rewrites)


def _new_defaults(
    code: WordIndex, word: str, files: list[str], since: int, said: Stated
) -> Iterator[tuple[int, str]]:
    """The steps that took a declared default away, and with it no line that has the name."""
    for path in (path for path in files if code.has_changed(path, since)):
        if path.endswith(".rs") and not word.isupper() and not code.may_declare(path, word, code.tip):
            continue

        def is_false(step: int, path: str = path) -> bool:
            return said.keys().isdisjoint(values_at(code, word, path, step))

        if has_default_apart(code, word, path) and is_false(code.tip):
            yield first_step(code.changes(path, since), is_false), path
