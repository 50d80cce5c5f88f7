"""Cues that a sentence tells what a past release shipped. The examples mention `drain_all`."""

from stilltrue.prose.cues.cue import Cue

_DATE = r"(?:20\d\d-\d\d|\w+ \d\d?,? 20\d\d|\d\d? \w+ 20\d\d)"
_NUMBER = r"\d+(?:\.(?:\d+|x))++(?:[-.]?(?:alpha|beta|rc|a|b|post|dev)[.\d]*+)?"

# "1.2 Storage" and "1.2.3: Storage" are numbered sections, and "OAuth 2.0" is a subject.
RELEASE_HEADING = Cue(
    "release-heading",
    "it stands under the heading of a release",
    r"[\W_]*(?:(?:v|{version} v?)" + _NUMBER + r"[\]*_`]*(?:\W*$|\s*[:(/|,—–]| -)"  # noqa: RUF001
    r"|" + _NUMBER + r"(?:\W*$|\]|\W+" + _DATE + r")|" + _DATE + r"[-\d]*\W+v?" + _NUMBER + r"|"
    r"[\w@/.-]+[ @]v?\d+\.\d+\.\d+(?:\W*$|\W+" + _DATE + r")|{changed} in (?:\w+ )?v?\d+\b|{log}\W*$)",
    version="versi[oó]n, release, versão, versione, versie, wersja, версия, 版本, バージョン, 버전",
    changed="new, what's new, changes, added, changed, fixed",
    log="change ?log, release notes, release history, version history",
    examples=[
        "## {version} 1.2\n\n- Add `drain_all`.",
        "## v1.2.0: faster queues\n\n### Added\n\n- `drain_all`",
        "## [1.2.0-rc.1] - 2025-01-02\n\n- Add `drain_all`.",
        "1.2.0 (January 2, 2025)\n-----\n\n- Add `drain_all`.",
        "## 2025-01-02, v1.2\n\n- Add `drain_all`.",
        "## queue 1.2.0\n\n- Add `drain_all`.",
        "## {changed} in 1.2\n\n- Add `drain_all`.",
        "## {log}\n\n- Add `drain_all`.",
    ],
    counterexamples=[
        "## 1.2.3 Storage\n\nCall `drain_all`.",
        "## OAuth 2.0\n\nCall `drain_all`.",
        "# v2.0 architecture\n\nCall `drain_all`.",
        "## 1.2.0\n\n## Usage\n\nCall `drain_all`.",
    ],
)
RELEASE_ITEM = Cue(
    "release-item",
    "the list item or row is that of a release",
    r"[ \t>]*(?:[-*+]|\|) *[*_`\[]*(?:(?:v|version )" + _NUMBER + r"|\d+\.\d+\.\d+(?=[\W_]*[|(]))"
    r"[*_`\]]*(?::| *[|(—–]| - )",  # noqa: RUF001
    examples=[
        "- **v1.2**: add `drain_all`",
        "| 1.2.0 | Add `drain_all` |",
        "- 1.2.0 (beta): add `drain_all`",
    ],
    counterexamples=["- 1.2 Call `drain_all`", "| 1.5 | `drain_all` |"],
)
RELEASE_SHIPPED = Cue(
    "release-shipped",
    "the sentence says what a release shipped",
    r"\b(?:v|{version} v?)" + _NUMBER + r"[*_`]*,? (?:we )?{shipped}\b",
    version="version, release",
    shipped="added, introduced, shipped, brought, had, called",
    examples=["{version} 1.2 {shipped} a `drain_all`.", "In v1.2, we added `drain_all`."],
    counterexamples=["Since v1.2, call `drain_all`."],
)
