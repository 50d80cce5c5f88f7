"""Make the fixes of living notes: those that are certain, and on request those that are only likely."""

from collections import Counter

from stilltrue.changes.plan import Change
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.forges import owner_of
from stilltrue.migrate.migration import Migration, Skipped
from stilltrue.note_history.stamps import StampHistory
from stilltrue.progress import Progress, no_progress
from stilltrue.prose.advice import advice
from stilltrue.prose.audit import AuditedNote, audit_notes
from stilltrue.prose.doubt import LINE_DRIFT, PATH_MOVED, QUOTE, RENAMED, SIGNATURE, VALUE, Doubt
from stilltrue.prose.fixes import apply_fixes
from stilltrue.prose.text.web_links import WebLinks, repos_in
from stilltrue.review.doubting import Doubter
from stilltrue.vault.links.linked_headings import LinkedHeadings
from stilltrue.vault.note import CONFLICTED, conflict_line
from stilltrue.vault.projects import Projects
from stilltrue.vault.vault import Vault
from stilltrue.wording import counted

_NOUNS = {
    PATH_MOVED: "moved path",
    RENAMED: "renamed symbol",
    LINE_DRIFT: "line number",
    VALUE: "value",
    SIGNATURE: "parameter list",
    QUOTE: "fence",
}
_LONGEST_URL = 200
_MARKUP = frozenset("`|<>[]() \t\r\n")


def plan_prose(
    vault: Vault,
    repos: Repos,
    project: str | None = None,
    progress: Progress = no_progress,
    likely: bool = False,
) -> Migration:
    notes = Projects(vault.managed_notes()).members(project) if project else None
    audit, headings = audit_notes(vault, repos, notes, progress=progress), LinkedHeadings(vault)
    doubted = [each for each in audit.notes if each.doubts]
    history = StampHistory(vault)
    doubter = Doubter(vault, repos, history, doubted)
    changes, repairs, skipped = [], [], [Skipped(*problem) for problem in audit.problems]
    for each in doubted:
        note, chosen, links = each.note, [], WebLinks(each.note.text)
        # A clone that is behind would write a name that the code has lost again.
        obstacle = CONFLICTED if conflict_line(note.text) else doubter.judge(note, reviewed=False).unknown
        for doubt in (doubt for doubt in each.doubts if doubt.firm or _is_wanted(doubt, likely)):
            reason = (
                _objection(each, doubt, headings, likely)
                or _link_objection(each, doubt, links, repos)
                or obstacle
            )
            if reason:
                skipped.append(Skipped(note.path, doubt.line, f"`{doubt.text}`: {reason}"))
            else:
                chosen.append(doubt)
        text, made = apply_fixes(note.text, (doubt.fix for doubt in chosen if doubt.fix))
        for doubt in chosen:
            if doubt.fix in made:
                repairs.append({"path": note.path, **doubt.as_json()})
            else:
                skipped.append(
                    Skipped(note.path, doubt.line, f"`{doubt.text}`: another fix changes the same words")
                )
        if made:
            changes.append(Change(note.path, note.data, text.encode()))
    nouns = Counter(_NOUNS.get(repair["kind"], "other mention") for repair in repairs).most_common()
    summary = [f"It repairs {', '.join(counted(count, noun) for noun, count in nouns)}."] if repairs else []
    if unsure := sum(not repair["fix"]["certain"] for repair in repairs):
        summary.append(f"Read the diff, as {unsure:,} of these {'is' if unsure == 1 else 'are'} only likely.")
    return Migration(
        f"Repair {counted(len(repairs), 'mention')} of code in {counted(len(changes), 'note')}",
        tuple(changes),
        summary=tuple(summary),
        warnings=tuple(audit.warnings),
        skipped=tuple(skipped),
        details={"repairs": repairs},
    )


def _is_wanted(doubt: Doubt, likely: bool) -> bool:
    return bool(doubt.fix and (likely or doubt.fix.certain))


def _objection(audited: AuditedNote, doubt: Doubt, headings: LinkedHeadings, likely: bool) -> str:
    if doubt.supersede:
        return advice(doubt)
    if not doubt.fix:
        return "it has no fix. `stilltrue audit` says what the code has now"
    if not _is_wanted(doubt, likely):
        return "no repair is certain. --likely plans the one that is likely"
    if doubt.replacement and not _MARKUP.intersection(doubt.replacement) <= set(doubt.text):
        return "its new spelling could change the Markdown around it. Correct the sentence"
    if any(headings.links_to(audited.note, edit.line) for edit in doubt.fix.edits):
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
