"""Tell a record, which is about a moment, from a living note, which is about the present."""

import re

from stilltrue.paths import folded
from stilltrue.patterns import regex
from stilltrue.prose.text.history import is_history
from stilltrue.prose.text.opening import FINISHED, opens_as_finished, opens_as_retired
from stilltrue.vault.note import RETIRED_STATUSES, Note
from stilltrue.vault.vault import Vault, is_listed

_LIVING_TYPES = frozenset({"decision", "architecture", "runbook", "reference"})

# What a record is called, in English and then in other languages.
_KINDS = (
    "plan|report|review|audit|analysis|analyses|retro|retrospective|post-?mortem|incident|meeting|minutes"
    "|proposal|prd|investigation|findings|changelog|release-notes|progress|worklog|devlog|todo"
    "|bericht|berichte|protokoll|protokolle|pläne|rapport|compte-rendu|informe|reporte|planes|relatório"
    "|relatorio|plano|отчёт|отчет|отчеты|план|планы"
)
_CJK_KINDS = "计划|报告|日志|复盘|会议|归档|計画|報告|議事録|日報|계획|보고서|회의록|일지|회고"
_RECORD_TYPE = regex(rf"(?:{_KINDS}|task|ticket|session|summary|research|source)s?|{_CJK_KINDS}")
_RECORD_FOLDER = regex(
    rf"(?:.*-)?(?:{_KINDS}|archived?|archiv|archivo|arquivo|архив|completed|sprint|spike)s?|.*(?:{_CJK_KINDS})"
    r"|planning|qa|done|finished|closed|old|legacy|deprecated|obsolete|superseded|history|historical"
    r"|research|tasks|tickets|issues|backlog|sessions|releases|rfcs|requirements|brainstorms|ideas|backups?"
    r"|(?:bug-?|hot)?fixes"
)
_RECORD_NAME = regex(
    rf"(?:.*-)?(?:{_KINDS}|summary)(?:-v?\d+)*|(?:plan|prd|rfc|task-\d+)-.*|.+-ledger(?:-.+)?|.*(?:{_CJK_KINDS})"
)
_DECISIONS = regex(r"(?:^|[/-])(?:adrs?|decisions)(?:[/-]|$)")
_DATE = regex(r"(?<!\d)20\d\d(?:-[01]\d(?!\d)|[01]\d[0-3]\d(?!\d)|-[wq]\d)")
_TICKET = regex(
    r"(?i:(?!(?:utf|sha|iso|aes|rsa|http|day)-))(?:[A-Z]{2,8}(?:-[A-Z]{2,4})?-\d{2,}|[a-z]{2,3}-\d{2,}[a-z]?-)"
)
_PROJECT_FOLDER = regex(r"(^|/)projects/(?!archived?/)[^/]+/")


def is_record(note: Note, vault: Vault) -> bool:
    """A retired note is one too, whatever it says: nothing marks it."""
    if note.status in RETIRED_STATUSES:
        return True
    if (said := note.word("record").lower()) in ("true", "yes", "false", "no"):
        return said in ("true", "yes")
    if is_listed(note.path, vault.config.records):
        return True
    if note.type in _LIVING_TYPES:
        return False
    status = note.word("stale_from").lower() if note.status == "stale" else note.status
    if status in FINISHED or _RECORD_TYPE.fullmatch(note.type) or is_history(note):
        return True
    parts = re.sub(r"[ _.-]+", "-", folded(note.path[: -len(".md")])).split("/")
    path = "/".join(part if _DATE.search(part) else re.sub(r"^-|^\d+-", "", part) for part in parts)
    *folders, name = _PROJECT_FOLDER.sub(r"\1", path).split("/")
    if any(_RECORD_FOLDER.fullmatch(folder) for folder in folders if folder != folded(note.project)):
        return True
    if opens_as_retired(note):
        return True
    if _DECISIONS.search(path):
        return False
    if ("solutions" in folders and note.get("date")) or opens_as_finished(note):
        return True
    return bool(
        _DATE.search("/".join([*folders, name])) or _RECORD_NAME.fullmatch(name) or _TICKET.match(note.name)
    )
