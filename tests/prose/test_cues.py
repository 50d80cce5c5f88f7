"""Runs the examples of every cue, with each of its words, through the code that reads notes."""

import pkgutil
import re
from importlib import import_module
from itertools import product

import pytest

from stilltrue.cache import Cache
from stilltrue.patterns import may_match
from stilltrue.prose import cues
from stilltrue.prose.citations import citable_text
from stilltrue.prose.cues.cue import PLACEHOLDER, Cue
from stilltrue.prose.decisions import decides
from stilltrue.prose.doubt import GONE, PATH_GONE, Doubt
from stilltrue.prose.fix_limits import barring_cue
from stilltrue.prose.harmless import why_harmless
from stilltrue.prose.note_fixes import plan_cue, signs_of_work
from stilltrue.prose.rules.asides import past_change_cue
from stilltrue.prose.rules.statements import stated
from stilltrue.prose.text.mentions import read_mentions
from stilltrue.prose.text.passages import quoted
from stilltrue.prose.text.records import note_kind
from stilltrue.prose.text.tense import silencing_cue
from stilltrue.prose.work import without_work
from stilltrue.vault.note import parse_note
from stilltrue.vault.vault import Vault


def mentioned(text, name):
    note = parse_note("a.md", text.encode())
    mentions = read_mentions([note], Cache(), with_loose=True)["a.md"]
    return note, next(each for each in mentions if name in each.text and each.form != "fence"), mentions


def read_sentence(text, vault=None):
    note, mention, _ = mentioned(text, "drain_all")
    return silencing_cue(note, mention)


def read_value(text, vault=None):
    note, mention, mentions = mentioned(text, "wait_secs")
    tones = {value: each.tone for value, each in stated(note.text, mention, mentions).items()}
    return tones, past_change_cue(text)


def read_note(example, vault):
    path, _, text = example.partition("\n")
    return note_kind(parse_note(path, f"{text}\n".encode()), vault)


def read_heading(text, vault=None):
    note = parse_note("adr/1.md", f"A.\n\n## {text}\n\nB.\n".encode())
    return decides(note, 1), decides(note, 5)


def read_doubt(text, vault=None):
    note, mention, _ = mentioned(text, "drain_all")
    return why_harmless(
        note, Doubt("", PATH_GONE, True, 1, 1, mention.text, text, "", None, mention.start, 0, "")
    )


def read_claims(text, vault=None):
    note = parse_note("a.md", text.encode())
    return [each.terms for each in read_mentions([note], Cache(), with_loose=True)["a.md"] if each.terms]


def read_fix(example, vault):
    path, _, text = example.partition("\n")
    _, mention, mentions = mentioned(text, "drain_all")
    mention = next((each for each in mentions if each.file), mention)
    note = parse_note(path, text.encode())
    return barring_cue(note, mention), plan_cue(note, vault), signs_of_work(citable_text(note))


def read_work(text, vault):
    _, mention, mentions = mentioned(text, "drain_all")
    note, kind = parse_note("a.md", f"{text}\n\n## Risks\n\n## Timeline".encode()), GONE
    if file := next((each for each in mentions if each.file), None):
        mention, kind = file, PATH_GONE
    sentence = quoted(text, mention.sentence, (mention.start, mention.end))
    doubt = Doubt("", kind, True, 1, 1, mention.text, sentence, "", None, mention.start, 0, "")
    return without_work(note, vault, [doubt._replace(passage=mention.passage[0])])


READERS = {
    "work": read_work,
    "fixes": read_fix,
    "claims": read_claims,
    "harmless": read_doubt,
    "sections": read_heading,
    **dict.fromkeys(["changes", "prohibitions", "releases", "times"], read_sentence),
    **dict.fromkeys(["asides", "values"], read_value),
    **dict.fromkeys(["records", "logs", "openings"], read_note),
}
CUES = [
    pytest.param(cue, READERS[module.name], id=cue.name)
    for module in pkgutil.iter_modules(cues.__path__)
    for cue in vars(import_module(f"{cues.__name__}.{module.name}")).values()
    if isinstance(cue, Cue)
]


def spellings(word):
    """Every way to write a word of a list: `tests?` is "test" and "tests"."""
    choices = []
    for sign, repeat in re.findall(r"(\\.|\[.*?\]|.)([?*+]?)", word):
        letters = {r"\w": ["e"], r"\d": ["2"], r"\b": [""]}.get(sign) or [*(sign[1:].rstrip("]") or sign)]
        choices.append([*letters, ""] if repeat in ("?", "*") else letters)
    return ["".join(each) for each in product(*choices)]


def filled(cue, example):
    """The example with each word of each of its lists in turn."""
    words = {
        keyword: [each for word in cue.words(keyword) for each in spellings(word)]
        for keyword in PLACEHOLDER.findall(example)
    }
    first = {keyword: each[0] for keyword, each in words.items()}
    chosen = [{**first, keyword: word} for keyword in words for word in words[keyword]]
    return [example.format(**each) for each in chosen] or [example]


@pytest.mark.parametrize(("cue", "read"), CUES)
def test_a_cue_decides_its_examples_with_each_of_its_words(cue, read, tmp_path, monkeypatch):
    vault = Vault(tmp_path, Cache())
    examples = [text for each in cue.examples for text in filled(cue, each)]
    counterexamples = [text for each in cue.counterexamples for text in filled(cue, each)]
    with_cue = {text: read(text, vault) for text in examples + counterexamples}
    matches = [found[0] for text in examples for found in cue.pattern.finditer(text)]
    assert all(may_match(cue.pattern.pattern, each) for each in matches)
    monkeypatch.setattr(cue, "pattern", re.compile("(?!)"))
    assert [text for text in examples if read(text, vault) == with_cue[text]] == []
    assert [text for text in counterexamples if read(text, vault) != with_cue[text]] == []
    assert examples
    assert set(cue.lists) == set(PLACEHOLDER.findall("".join([*cue.examples, *cue.counterexamples])))


def test_no_two_cues_share_a_name():
    assert len({each.id for each in CUES}) == len(CUES)


# A cue's own examples would go with it, so these stand here.
@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("`drain_all` was removed.", "was-removed"),
        ("`drain_all` wurde entfernt.", "removed-in-another-language"),
        ("We deleted `drain_all`.", "removal-before"),
        ("The old `drain_all` blocks.", "called-old"),
        ("It has no `drain_all`.", "denied"),
        ("Move `drain_all` to the worker.", "moved-to"),
        ("`drain_all` (deprecated)", "removal-after"),
        ("```sh\nmake drain_all  # removed in v2\n```", "removal-in-comment"),
        ("`drain_all` -> `drain_jobs`", "arrow-to-successor"),
        ("## Removed\n\n- `drain_all`", "removed-heading"),
        ("- [X] Test `drain_all`", "past-item"),
        ("| `drain_all` hangs | ✅ fixed |", "settled-row"),
        ("Until 2024 we called `drain_all`.", "past-time"),
        ("We will add `drain_all`.", "planned-before"),
        ("`drain_all` is planned.", "planned-after"),
        ("The worker calls `drain_all`.", None),
    ],
)
def test_the_cue_that_silences_a_mention_is_named(text, name):
    cue = read_sentence(text)
    assert (cue and cue.name) == name


@pytest.mark.parametrize(
    ("example", "reason"),
    [
        ("plans/Queue.md", "It is a record because its folder is named for records."),
        ("plans/Queue.md\n---\nrecord: false\n---", "It is a living note because it has `record: false`."),
        ("Queue.md\n---\nstatus: archived\n---", "It is a record because its status is `archived`."),
        ("Queue.md", "It is a living note because nothing in its properties, path or first lines says"),
    ],
)
def test_a_note_is_a_record_or_living_for_a_reason(tmp_path, example, reason):
    assert read_note(example, Vault(tmp_path, Cache())).reason.startswith(reason)
