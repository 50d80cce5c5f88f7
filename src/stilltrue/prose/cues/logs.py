"""Cues that a note is a log, a handover or a daily note. An example is a note's path, and then its text."""

from stilltrue.prose.cues.cue import Cue

_DAY = r"\d{4}[-_.]?\d\d[-_.]?\d\d"

LOG_TYPE = Cue(
    "log-type",
    "its type says that it is a log",
    "{type}",
    type="log, daily, journal, handover, handoff, changelog, worklog",
    examples=["Queue.md\n---\ntype: log\n---", "Queue.md\n---\ntags: [type/{type}]\n---"],
)
# "Log rotation", "Audit log" and "Write-ahead log" are subjects. "LOG" and "api LOG" are logs.
LOG_NAME = Cue(
    "log-name",
    "its name is that of a log, a handover or a day",
    r"\bLOG\b|_LOG[ \d_.-]*$|(?i:(?:^|(?:^|[ _-])(?:{kind}|" + _DAY + r")[ _-]*)log[ \d_.-]*$"
    r"|(?<![^\W_])hand[ _-]?{over}s?(?![^\W_])"
    r"|^(?:daily[ _-]*)?" + _DAY + r"(?:[ ,_-]+(?:daily(?: note)?|{weekday}))?$|^\d{4}-W\d\d$)",
    kind="work, dev, session, daily, change, progress, project",
    over="over, off",
    weekday="monday, tuesday, wednesday, thursday, friday, saturday, sunday",
    match_case=True,
    examples=[
        "api LOG.md",
        "Queue {kind} log.md",
        "Queue hand{over}.md",
        "2025-01-02 {weekday}.md",
        "2025-W03.md",
    ],
    counterexamples=["Log rotation.md", "Audit log.md"],
)
# `migrate scope-names` makes `feed/feed log.md` of `feed/log.md`.
FOLDERS_LOG = Cue(
    "folders-log",
    "it is the log of its folder",
    r"(?:^|/)([^/]*)/\1 log\.md$",
    examples=["projects/feed/Feed log.md"],
    counterexamples=["projects/feed/Audit log.md"],
)
LOG_FOLDER = Cue(
    "log-folder",
    "its folder holds logs or daily notes",
    r"(?:^|/)(?:\d+[ ._-]+)?(?:daily[ _-]?notes|{folder}|{kind}?[ _-]?logs)/",
    folder="daily, dailies, journals?, hand-?overs?, hand-?offs?",
    kind="work, dev, session",
    examples=["{folder}/Queue.md", "01 Daily notes/Queue.md", "{kind} logs/Queue.md", "logs/Queue.md"],
    counterexamples=["projects/logs/Queue.md"],
)
