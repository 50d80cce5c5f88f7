"""Everything that `hygiene` finds."""

from collections import Counter, defaultdict
from typing import NamedTuple

from stilltrue.errors import Problem
from stilltrue.hygiene.backends import Answers, app_answers, builtin_answers
from stilltrue.hygiene.collisions import Collision, collisions
from stilltrue.hygiene.fragments import BrokenFragment, broken_fragments
from stilltrue.hygiene.removals import Removal, history_state, linked_removals, restore_command
from stilltrue.hygiene.repo_links import RepoLink, repo_links
from stilltrue.hygiene.suggestions import likely_targets
from stilltrue.hygiene.vault_links import VaultLinks
from stilltrue.obsidian.connection import Backend
from stilltrue.paths import composed, folders_of


class UnresolvedLink(NamedTuple):
    link: str
    occurrences: int
    sources: tuple[str, ...]
    likely_target: str | None
    renamed_in: str | None  # the commit, where history names the target


class Deletion(NamedTuple):
    """The linked files that one commit deleted."""

    commit: str
    day: str
    subject: str
    files: list[Removal]
    restore: str


class HygieneFindings(NamedTuple):
    deletions: list[Deletion]
    unresolved: list[UnresolvedLink]
    broken_fragments: list[BrokenFragment]
    orphans: list[str]
    deadends: list[str]
    collisions: list[Collision]
    invalid_anchors: list[tuple[str, str]]  # a note and its `anchor_problem`
    problems: list[Problem]
    repo_links: list[RepoLink]  # these are among the unresolved too

    @property
    def broken(self) -> list[UnresolvedLink]:
        """The unresolved links that do not lead into the repo either."""
        if not self.repo_links:
            return self.unresolved
        times = Counter(row.link for row in self.repo_links)
        sound = {(row.link, row.source) for row in self.repo_links}
        return [
            row._replace(occurrences=max(row.occurrences - times[row.link], len(sources)), sources=sources)
            for row in self.unresolved
            if (sources := tuple(source for source in row.sources if (row.link, source) not in sound))
        ]

    def counts(self) -> dict[str, int]:
        return {
            "Deleted but still linked": sum(len(deletion.files) for deletion in self.deletions),
            "Unresolved links": len(self.broken),
            "Broken heading and block links": len(self.broken_fragments),
            "Orphans": len(self.orphans),
            "Dead ends": len(self.deadends),
            "Name collisions": len(self.collisions),
            "Invalid anchors": len(self.invalid_anchors),
        } | ({"Links into the repo, outside the vault": len(self.repo_links)} if self.repo_links else {})


def hygiene_report(survey: VaultLinks, backend: Backend) -> HygieneFindings:
    """What the app cannot be asked always comes from the files."""
    ours = builtin_answers(survey)
    answers = backend.ask(lambda client: app_answers(survey, client, ours)) or ours
    history = history_state(survey.vault.checkout)
    removals = linked_removals(survey, history)
    invalid = ((path, survey.sheets[path].anchor_problem) for path in survey.notes)
    return HygieneFindings(
        _deletions(survey, removals),
        _unresolved(survey, answers, removals),
        broken_fragments(survey, history),
        answers.orphans,
        answers.deadends,
        collisions(survey),
        sorted((row for row in invalid if row[1]), key=lambda row: composed(row[0])),
        survey.problems,
        repo_links(survey, history),
    )


def _unresolved(survey: VaultLinks, answers: Answers, removals: list[Removal]) -> list[UnresolvedLink]:
    """The most linked first."""
    likely = likely_targets(survey, {link: sources[0] for link, _, sources in answers.unresolved})
    removed = {link: removal for removal in removals for link in removal.links}
    links = []
    for link, occurrences, sources in sorted(
        answers.unresolved, key=lambda row: (-row.occurrences, row.link)
    ):
        removal = removed.get(link)
        renamed = removal and removal.renamed_to and survey.resolver.resolve("/" + removal.renamed_to, "")
        if removal and renamed:
            links.append(UnresolvedLink(link, occurrences, sources, renamed, removal.commit))
        else:
            links.append(UnresolvedLink(link, occurrences, sources, likely[link], None))
    return links


def _deletions(survey: VaultLinks, removals: list[Removal]) -> list[Deletion]:
    """The latest first."""
    by_source = defaultdict(list)
    for removal in removals:
        if not removal.renamed_to:
            by_source[removal.day, removal.last_in].append(removal)
    folders = folders_of(map(composed, survey.vault.files)) if by_source else set()
    return [
        Deletion(files[0].commit, files[0].day, files[0].subject, files, restore_command(files, folders))
        for _, files in sorted(by_source.items(), reverse=True)
    ]
