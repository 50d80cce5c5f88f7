"""Cues that a sentence does no harm though its code has gone. It keeps its doubt, which marks no note."""

from stilltrue.prose.cues.changes import UP_TO_MENTION
from stilltrue.prose.cues.cue import Cue
from stilltrue.prose.cues.prohibitions import FORBIDDING
from stilltrue.prose.cues.work import DONE

SOURCE_LINE = Cue(
    "source-line",
    "its line only says where the note came from",
    r"[\W\d_]*(?:{label}[*_ ]*[:|]|{taken} from\b)",
    label="sources?, origin, provenance, based on, source documents?, source material",
    taken="derived, adapted, taken, extracted, distilled, sourced",
    examples=["> **{label}:** `old/drain_all.py`", "- {taken} from `old/drain_all.py`"],
    counterexamples=["Source of truth: `old/drain_all.py`", "The sources are in `old/drain_all.py`."],
)
CITED_DOCUMENT = Cue(
    "cited-document",
    "it only names a document from which the note came",
    r"[\W\d_]*(?:\w+ )?{label}[*_ ]*(?:[:|]|\Z)",
    label="sources, requirements?, prds?, tickets?, proposal, provenance",
    examples=["Product {label}: `old/drain_all.md`", "## {label}\n\n- `old/drain_all.md`"],
    counterexamples=["Requirements: `old/drain_all.py`", "## Sources of delay\n\n- `old/drain_all.md`"],
)
OF_A_RELEASE = Cue(
    "of-a-release",
    "the sentence tells in the past tense of a release",
    r"(?!.*\b{present}\b)(?=.*\b{past}\b).*\bv\d+\.\d",
    past="was, were",
    present="is, are, has, have, now, still, since, must, can",
    examples=["`old/drain_all.py` {past} wired up in v1.2."],
    counterexamples=["`old/drain_all.py` was wired up in v1.2, and {present} in use."],
)
PAST_WORK = Cue(
    "past-work",
    "the sentence only tells of work that was done",
    r"[\W\d_]*(?:{done}\b(?![*_ ]*{preposition}\b)|{origin}[*_ ]*:)(?!.*\b{present}\b)",
    done=f"{DONE}, implemented",
    origin="was, merged from, moved from",
    preposition="by, in, at, on, with, from, when, whenever, if, to, via, after, for, as, once, each, every",
    present="is, are, has, have, must, can, go, live",
    examples=["{done} a test in `old/drain_all.py`.", "**{origin}:** `old/drain_all.py`"],
    counterexamples=[
        "Created {preposition} `old/drain_all.py`.",
        "Updated rows {present} in `old/drain_all.py`.",
    ],
)
NOTED_AS_GONE = Cue(
    "noted-as-gone",
    "its line ends by noting a removal",
    r".*(?:[|—–(]| -) ?(?:(?!{verb} )\w+ ){0,2}{gone}(?: in [\w#.-]+)?(?:;.*|\W*)\Z",  # noqa: RUF001
    verb="is, are, when, if, once, not, never",
    gone="deleted, removed, archived, retired",
    examples=[
        "`old/drain_all.py` | a queue | module {gone}",
        "`old/drain_all.py` — already deleted in PR-5.",
    ],
    counterexamples=["`old/drain_all.py` | runs | rows {verb} deleted"],
)
NAMING_EXAMPLE = Cue(
    "naming-example",
    "it is only an example of how to name things",
    r"\b(?:(?:{naming}|{case})\b.*\b{example}[,:]?|{case}[ |`]*\||{advice}\b.*\bnames:)" + UP_TO_MENTION,
    naming="names?, named, naming, file-?names?",
    case="snake_case, kebab-case, camelcase, pascalcase",
    advice="use, choose, prefer",
    example=r"e\.g\.?, for example, for instance, such as, like, as in, examples?",
    examples=[
        "Use {naming} ({example} `old/drain_all.py`).",
        "Files | {case} | `old/drain_all.py`",
        "{advice} short names: `old/drain_all.py`",
    ],
    counterexamples=["Start a job, such as `old/drain_all.py`."],
)
NOT_TO_BE_USED = Cue(
    "not-to-be-used",
    "the sentence only forbids using it",
    r"\b(?:{forbidding}[*_]* (?:ever )?{use}|avoid(?: using| calling)?)(?: the| an?)?" + UP_TO_MENTION,
    forbidding=FORBIDDING,
    use="use, call, import, run, edit, modify, touch, rely on, depend on",
    examples=["{forbidding} {use} `old/drain_all.py`.", "Avoid `old/drain_all.py`."],
    counterexamples=["Never run it without `old/drain_all.py`.", "Do not forget `old/drain_all.py`."],
)
WRITTEN_TO_FOLDER = Cue(
    "written-to-folder",
    "the folder is for output, and git keeps no folder that is empty",
    r"\b(?:{write}\b(?:\W+\w+){0,4}? {into}|output(?: folder| directory| dir)?(?: is)?\W*?)(?: the)?"
    + UP_TO_MENTION,
    write="writes?, written, saves?, saved, outputs?, generates?, generated, emits?, emitted, dumps?, dumped",
    into="to, into, in, under",
    examples=["It {write} each run {into} `old/drain_all/`.", "Output directory: `old/drain_all/`"],
    counterexamples=["It is written in `old/drain_all.py`.", "The code is in `old/drain_all/`."],
)
OUTPUT_FOLDER = Cue(
    "output-folder",
    "the folder is named for output, and git keeps no folder that is empty",
    r"(?:\./)?{output}(?:/.*)?",
    output="out, outputs?, dist, target, logs, results, artifacts, coverage, tmp",
    examples=["See `{output}/drain_all/`."],
    counterexamples=["See `src/{output}/drain_all/`.", "See `{output}/drain_all.py`."],
)
