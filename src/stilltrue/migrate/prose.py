"""Repair what is certain in living notes: a moved path, an exact rename, a line that a name confirms."""

from collections import Counter

from stilltrue.changes.plan import Change
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.forges import owner_of
from stilltrue.migrate.migration import Migration, Skipped
from stilltrue.migrate.relinking.linked_headings import LinkedHeadings
from stilltrue.note_history.stamps import StampHistory
from stilltrue.progress import Progress, no_progress
from stilltrue.prose.audit import AuditedNote, audit_notes
from stilltrue.prose.doubt import LINE_DRIFT, PATH_MOVED, RENAMED, Doubt
from stilltrue.prose.text.web_links import WebLinks, repos_in
from stilltrue.review.doubting import Doubter
from stilltrue.vault.note import CONFLICTED, conflict_line
from stilltrue.vault.projects import Projects
from stilltrue.vault.stretches import replace_stretches
from stilltrue.vault.vault import Vault
from stilltrue.wording import counted

_NOUNS = {PATH_MOVED: "moved path", RENAMED: "renamed symbol", LINE_DRIFT: "line number"}
_LONGEST_URL = 200
_MARKUP = frozenset("`|<>[]() \t\r\n")


def plan_prose(
    vault: Vault, repos: Repos, project: str | None = None, progress: Progress = no_progress
) -> Migration:
    notes = Projects(vault.managed_notes()).members(project) if project else None
    audit, headings = audit_notes(vault, repos, notes, progress=progress), LinkedHeadings(vault)
    doubted = [each for each in audit.notes if each.doubts]
    history = StampHistory(vault)
    doubter = Doubter(vault, repos, history, [each.note for each in doubted], no_progress)
    changes, repairs, skipped = [], [], [Skipped(*problem) for problem in audit.problems]
    for each in doubted:
        note, certain, links = each.note, [], WebLinks(each.note.text)
        # A clone that is behind would write a name that the code has lost again.
        obstacle = CONFLICTED if conflict_line(note.text) else doubter.judge(note, reviewed=False).unknown
        for doubt in (doubt for doubt in each.doubts if doubt.replacement or doubt.firm):
            reason = (
                _objection(each, doubt, headings) or _link_objection(each, doubt, links, repos) or obstacle
            )
            if reason:
                skipped.append(Skipped(note.path, doubt.line, f"`{doubt.text}`: {reason}"))
            else:
                certain.append(doubt)
        if certain:
            cuts = ((doubt.start, doubt.end, doubt.replacement or "") for doubt in certain)
            changes.append(Change(note.path, note.data, replace_stretches(note.text, cuts).encode()))
            repairs += [{"path": note.path, **doubt.as_json()} for doubt in certain]
    kinds = Counter(repair["kind"] for repair in repairs).most_common()
    summary = ", ".join(counted(count, _NOUNS.get(kind, "mention")) for kind, count in kinds)
    return Migration(
        f"Repair {counted(len(repairs), 'mention')} of code in {counted(len(changes), 'note')}",
        tuple(changes),
        summary=(f"It repairs {summary}.",) if repairs else (),
        warnings=tuple(audit.warnings),
        skipped=tuple(skipped),
        details={"repairs": repairs},
    )


def _objection(audited: AuditedNote, doubt: Doubt, headings: LinkedHeadings) -> str:
    if doubt.replacement is None:
        return "no repair is certain. `stilltrue audit` says what the code has now"
    if not _MARKUP.intersection(doubt.replacement) <= set(doubt.text):
        return "its new spelling could change the Markdown around it. Correct the sentence"
    if headings.links_to(audited.note, doubt.line):
        return "it is in a heading that links lead to. Use Obsidian's Rename this heading"
    return ""


def _link_objection(audited: AuditedNote, doubt: Doubt, links: WebLinks, repos: Repos) -> str:
    """Why a part of a web link may be about other code than ours."""
    link, repo = links.around(doubt.start), repos.get(doubt.repo)
    if link and not repos_in(link.url):
        return "it names the web page that it links to. Correct the link and its words together"
    last_word = audited.note.text[max(0, doubt.start - _LONGEST_URL) : doubt.start].rpartition(" ")[2]
    if (link or repos_in(last_word)) and not (repo and owner_of(repo)):
        return f"no remote of {doubt.repo} shows that the link leads to it. Add its `origin`"
    return ""
