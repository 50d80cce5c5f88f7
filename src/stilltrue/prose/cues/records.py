"""Cues in a note's properties and path that tell a record from a living note.

An example is a note's path, and then its text. Paths are read in lower case, with `-` between their words.
"""

from stilltrue.prose.cues.cue import Cue

FINISHED = "done, completed?, closed, finished, cancell?ed, fixed, resolved"
_KINDS = (
    "plan, report, review, audit, analysis, analyses, retro, retrospective, post-?mortem, incident, meeting, "
    "minutes, proposal, prd, investigation, findings, changelog, release-notes, progress, worklog, devlog, "
    "todo, berichte?, protokolle?, pläne, rapport, compte-rendu, informe, reporte, planes, relat[óo]rio, "
    "plano, отч[ёе]т, отчеты, планы?"
)
_UNSPACED_KINDS = (
    "计划, 报告, 日志, 复盘, 会议, 归档, 計画, 報告, 議事録, 日報, 계획, 보고서, 회의록, 일지, 회고"
)

LIVING_TYPE = Cue(
    "living-type",
    "its type is one that describes the present",
    "{type}",
    type="decision, architecture, runbook, reference",
    examples=["plans/Queue.md\n---\ntype: {type}\n---"],
)
FINISHED_STATUS = Cue(
    "finished-status",
    "its status says that the work is over",
    "{status}",
    status=FINISHED,
    examples=["Queue.md\n---\nstatus: {status}\n---", "Queue.md\n---\nstatus: stale\nstale_from: done\n---"],
)
RECORD_TYPE = Cue(
    "record-type",
    "its type is a kind of record",
    "(?:{kind}|{other})s?|{unspaced}",
    kind=_KINDS,
    other="task, ticket, session, summary, research, source",
    unspaced=_UNSPACED_KINDS,
    examples=[f"Queue.md\n---\ntype: {word}\n---" for word in ("{kind}", "{other}", "{unspaced}")],
)
RECORD_FOLDER = Cue(
    "record-folder",
    "its folder is named for records",
    "(?:.*-)?(?:{kind}|{ending})s?|.*{unspaced}|{whole}",
    kind=_KINDS,
    ending="archived?, archivo?, arquivo, архив, completed, sprint, spike",
    unspaced=_UNSPACED_KINDS,
    whole="planning, qa, done, finished, closed, old, legacy, deprecated, obsolete, superseded, history, "
    "historical, research, tasks, tickets, issues, backlog, sessions, releases, rfcs, requirements, "
    "brainstorms, ideas, stories, user-stories, epics, backups?, fixes, bug-?fixes, hotfixes, "
    "vendor, third-party",
    examples=["{kind}/Queue.md", "03 Team {ending}/Queue.md", "{unspaced}/Queue.md", "{whole}/Queue.md"],
    counterexamples=["projects/audit/Queue.md", "audit/Queue.md\n---\nproject: audit\n---"],
)
TEST_DATA = Cue(
    "test-data",
    "it is data for tests",
    "(?:^|/)(?:{tests}/(?:.*/)?{data}|testdata)/(?!readme$)",
    tests="tests?, spec, e2e",
    data="fixtures?, snapshots, golden",
    examples=["{tests}/cli/{data}/Queue.md", "pkg/testdata/a/README.md"],
    counterexamples=["tests/fixtures/README.md", "fixtures/Queue.md"],
)
DECISION_PATH = Cue(
    "decision-path",
    "its path says that it is a decision, which holds until it is retired",
    "(?:^|[/-]){decision}(?:[/-]|$)",
    decision="adrs?, decisions",
    examples=["{decision}/2025-01-02 Use SQLite.md", "ADR-012 Use SQLite.md"],
)
SOLUTION_FOLDER = Cue(
    "dated-solution",
    "it is a dated note in a folder of solutions",
    "solutions",
    examples=["solutions/logic/Queue.md\n---\ndate: 2025-01-02\n---"],
    counterexamples=["solutions/Queue.md"],
)
DATED_PATH = Cue(
    "dated-path",
    "its path has a date in it",
    r"(?<!\d)20\d\d(?:-[01]\d(?!\d)|[01]\d[0-3]\d(?!\d)|-[wq]\d)",
    examples=["2025-01-02 Queue.md", "Queue 20250102.md", "2025-Q1/Queue.md"],
    counterexamples=["Port 2025.md"],
)
RECORD_NAME = Cue(
    "record-name",
    "its name says that it is a kind of record",
    r"(?:.*-)?(?:{kind}|summary)(?:-v?\d+)*|{prefix}-.*|.+-ledger(?:-.+)?|.*{unspaced}",
    kind=_KINDS,
    prefix=r"plan, prd, rfc, task-\d+",
    unspaced=_UNSPACED_KINDS,
    examples=["Queue {kind} v2.md", "Summary.md", "{prefix} queue.md", "Bug ledger.md", "队列{unspaced}.md"],
    counterexamples=["Task queue.md"],
)
TICKET_NAME = Cue(
    "ticket-name",
    "its name starts with a ticket's number",
    r"(?i:(?!{standard}-))(?:[A-Z]{2,8}(?:-[A-Z]{2,4})?-\d{2,}|[a-z]{2,3}-\d{2,}[a-z]?-)",
    standard="UTF, SHA, ISO, AES, RSA, HTTP, DAY",
    match_case=True,
    examples=["FEED-123 queue.md", "fd-12-queue.md"],
    counterexamples=["{standard}-256 digests.md"],
)
RELEASE_NAME = Cue(
    "release-name",
    "its name says that it tells of releases, or of the way from one to the next",
    r"{whole}(?:-v?\d+|-x|-[a-z]{2})*|(?:v|{version}-v?)\d+(?:-\d+|-x)+|\d+-\d+-\d+|(?:.+-)?v\d+-\d+-\d+(?:-.+)?"
    r"|change-?log(?:-[a-z]{2})+"
    r"|{upgrade}(?:-guide|(?:-from|-to)?(?:-v?\d+)+(?:-.*)?)|v\d+(?:-\d+)*-{upgrade}(?:-guide)?",
    whole="history, changes, news, releases, what['\u2019]?s-?new, breaking-changes, upgrading, "
    "änderungen, aenderungen, änderungsprotokoll, versionshinweise, "
    "versionsverlauf, neuigkeiten, cambios, registro-de-cambios, historial-de-cambios, novedades, "
    "notas-de-la-versi[óo]n, changements, journal-des-modifications, notes-de-version, nouveautés, "
    "alterações, registro-de-alterações, mudanças, novidades, modifiche, note-di-rilascio, novità, "
    "wijzigingen, ändringslogg, zmiany, lista-zmian, změny, değişiklikler, изменения, история-изменений, "
    "список-изменений, журнал-изменений, что-нового, зміни, 更新[记記][录錄], [变變]更[记記][录錄], "
    "更新日誌, 版本历史, 发布说明, 更新说明, 変更履歴, 更新履歴, リリースノート, "
    "변경-?내역, 변경-?이력, 변경-?사항, 릴리[스즈]-?노트",
    version="version, release",
    upgrade="upgrade, upgrading, migration, migrating",
    examples=[
        "{whole}.md",
        "CHANGELOG.zh-CN.md",
        "{version} 1.2.md",
        "v1.2.0.md",
        "1.2.0.md",
        "Queue v1.2.0 checks.md",
        "{upgrade} to v2.md",
        "v2 upgrade.md",
    ],
    counterexamples=["Shell history.md", "RELEASE.md", "Migrations.md", "Migration 0042 users/Queue.md"],
)
RELEASE_FOLDER = Cue(
    "release-folder",
    "its folder holds the docs or the announcements of a release",
    r"{folder}|version-v?\d.*|v\d+(?:-\d+|-x)+|\d+-(?:x|\d+-\d+|\d+-x)",
    folder="versioned-docs, blog, news, changes, whats-?new",
    examples=["{folder}/Queue.md", "version-1.0/Queue.md", "v1.2/Queue.md", "1.x/Queue.md"],
    counterexamples=["api/v1/Queue.md"],
)
