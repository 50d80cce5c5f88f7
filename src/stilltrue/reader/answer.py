"""Check a reader's answer. It is untrusted: a finding counts only if its quote and its proof are real."""

import secrets
import time
import unicodedata
from contextlib import suppress
from typing import Any, NamedTuple

from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import repo_key
from stilltrue.git.process import GitError
from stilltrue.prose.model.doubts import LONGEST_WHY
from stilltrue.prose.model.finding import ModelFinding, proof_of
from stilltrue.prose.model.inert import is_plain_edit, plain_words
from stilltrue.prose.model.places import NoteLines, QuotePlace
from stilltrue.reader.process import ReaderError
from stilltrue.reader.scratch import folder_of
from stilltrue.reader.shown_code import ShownCode
from stilltrue.vault.note import Note

_MOST_FINDINGS, _LONGEST_QUOTE, _LONGEST_WORD = 100, 1000, 200
_CAUSE_SECONDS = 3


class CheckedAnswer(NamedTuple):
    is_record: bool
    findings: list[ModelFinding]
    dropped: int


def check_answer(answer: Any, sent: Note, today: Note, repos: list[Repo], own_file: str) -> CheckedAnswer:
    """Keep the findings that hold in the note as it is `today`. `own_file` is its `repo:path`, if any."""
    rows = (
        answer.get("findings", [] if answer.get("record") is True else None)
        if isinstance(answer, dict)
        else None
    )
    if not isinstance(rows, list) or not isinstance(answer.get("record", False), bool):
        raise ReaderError("its answer is not an object with `record` and a list of `findings`")
    if answer.get("record"):
        return CheckedAnswer(True, [], 0)
    then, now, dropped = NoteLines(sent), NoteLines(today), len(rows[_MOST_FINDINGS:])
    findings: dict[tuple[str, str], ModelFinding] = {}
    for row in rows[:_MOST_FINDINGS]:
        quoted = _quoted(row, then) if isinstance(row, dict) else None
        proved = _proved(quoted, row, repos) if quoted and now.places_of(quoted) else None
        if proved and f"{proved.repo}:{proved.path}" != own_file:
            findings.setdefault((proved.quote, proved.place), proved)
        else:
            dropped += 1
    return CheckedAnswer(False, list(findings.values()), dropped)


def _text(row: dict[str, Any], name: str) -> str:
    value = row.get(name)
    return value if isinstance(value, str) else ""


def _quoted(row: dict[str, Any], lines: NoteLines) -> ModelFinding | None:
    """Return what the row says of the note, if its quote is there."""
    given, new = _text(row, "quote"), _text(row, "replacement")
    if not given.strip() or len(given) > _LONGEST_QUOTE:
        return None
    spellings = (given, *(unicodedata.normalize(form, given) for form in ("NFC", "NFD")))
    quote = next((each for each in spellings if each in lines.note.text), given)
    places = lines.holding(quote)
    place: QuotePlace | None = next((each for each in places if each.line == row.get("line")), None)
    if not (place := places[0] if len(places) == 1 else place):
        return None
    return ModelFinding(
        note=lines.note.path,
        quote=quote,
        place=place.place,
        is_unique=len(places) == 1,
        sure=row.get("sure") is True,
        why=plain_words(_text(row, "why"), LONGEST_WHY),
        replacement=new if is_plain_edit(lines.note.text, place.start, place.end, new) else "",
        time=int(time.time()),
        key=secrets.token_hex(6),
    )


def _proved(finding: ModelFinding, row: dict[str, Any], repos: list[Repo]) -> ModelFinding | None:
    """Return the finding with its proof, if the code has that."""
    named = [repo for repo in repos if repo_key(repo.name) == repo_key(_text(row, "repo"))]
    if not named and _text(row, "repo"):
        return None
    path, evidence, absent = (_text(row, name).strip() for name in ("path", "evidence", "absent"))
    if path or evidence:
        found = (_with_evidence(finding, repo, path, evidence) for repo in named or repos)
        return next(filter(None, found), None)
    absent = absent.strip("`")
    if not absent or absent != plain_words(absent, _LONGEST_WORD):
        return None
    if any(repo.derived(ShownCode).has_word(absent) for repo in repos):
        return None
    finding = finding._replace(absent=absent, proof=proof_of(absent))
    return _with_cause(finding, (named or repos)[0], f"-S{absent}", "--", ".", ":!*.md")


def _with_evidence(finding: ModelFinding, repo: Repo, path: str, evidence: str) -> ModelFinding | None:
    code = repo.derived(ShownCode)
    path = path if path in code.blobs else path.rpartition(f"{folder_of(repo)}/")[2].removeprefix("./")
    lines = [(_squeezed(line), _squeezed(hidden), line) for line, hidden in code.lines(path)]
    # A model that saw only a diff may copy the sign of an added line.
    for wanted in filter(None, map(_squeezed, (evidence, evidence.removeprefix("+")))):
        holding = [number for number, line in enumerate(lines) if wanted in line[0] or wanted in line[1]]
        if holding:
            number = min(holding, key=lambda each: len(lines[each][0]))
            _, hidden, line = lines[number]
            finding = finding._replace(path=path, line=number + 1, proof=proof_of(hidden))
            return _with_cause(finding, repo, f"-S{line.strip()[:_LONGEST_WORD]}", "--", f":(literal){path}")
    return None


def _squeezed(line: str) -> str:
    return " ".join(line.split())


def _with_cause(finding: ModelFinding, repo: Repo, *search: str) -> ModelFinding:
    """Name the last commit that added or removed the proof, or else the one that was read."""
    commit, chain = repo.revision.commit, repo.history.chain
    with suppress(GitError):
        log = ("log", "-1", "--first-parent", "--no-renames", "--no-textconv", "--no-show-signature")
        found = repo.git.run(
            *log, "-s", "--format=%H", commit, *search, literal=False, timeout=_CAUSE_SECONDS
        )
        commit = found.decode().strip() or commit
    cause = next((each for each in chain if each.id == commit), chain[0])
    return finding._replace(
        repo=repo.name,
        read_at=chain[0].id,
        commit=cause.id,
        day=cause.day,
        subject=cause.subject[:LONGEST_WHY],
    )
