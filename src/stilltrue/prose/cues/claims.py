"""Cues that a version or a list is, or is not, a claim about today's code."""

from stilltrue.prose.cues.cue import Cue

REQUIRED = Cue(
    "required",
    "the toolchain's version is given as a requirement",
    r"\b{need}\b|\d\**\+|>=|≥|\bor {later}\b",
    need=r"requir\w*, needs?, minimum, msrv, prerequisites?, at least, toolchain",
    later="later, newer, higher, above",
    examples=["{need}: Rust 1.70", "Rust 1.70 or {later}", "Rust 1.70+", "Rust >= 1.70"],
)
CURRENT_VERSION = Cue(
    "current-version",
    "the version is called the current one",
    r"\b{current} (?:stable )?{version}(?:[\s*:|`]|is\b)+v?\Z",
    current="current, latest",
    version="version, release",
    examples=["The {current} {version} is 1.2.0.", "**Latest stable release:** v1.2.0"],
)
SINCE_VERSION = Cue(
    "since-version",
    "the version tells when something came or went",
    r"\b{since}\W+(?:(?:version|rust|python|node|go)\W+)?v?\Z",
    since="since, until, before, after, from, as of, added in, new in, introduced in, shipped in, fixed in, "
    "stabili[sz]ed in, available in",
    examples=["It needs this {since} Rust 1.70."],
)
EXAMPLE_VERSION = Cue(
    "example-version",
    "the version is an example, or an older one on purpose",
    r"\b{example}\b|\be\.g\.",
    example=r"for example, specific, specify, particular, roll\w*back, roll back, downgrad\w*, "
    "previous, older, revert",
    examples=["To get a {example} one, run `pip install kiln==1.2.0`."],
)
OPEN_LIST = Cue(
    "open-list",
    "the list says that it is not whole",
    r"\b{some}\b|\be\.g\.|\.\.\.|…",
    some=r"such as, like, including, examples?, etc, and more, others, among, common\w*, some, main, key",
    examples=["Stores ({some}): `sqlite`, `postgres`, `redis`.", "Stores: `sqlite`, `postgres`, `redis`, …"],
)
PARTIAL_COUNT = Cue(
    "partial-count",
    "the number is a bound, a guess or a part",
    r"(?:\b{part}|[~≈<>+])[\s*]*\Z",
    part=r"about, over, than, least, most, up to, top, first, last, these, those, of, other, "
    r"add\w*, next, phase, step",
    examples=["It has {part} 5 backends.", "It has ~5 backends."],
)
MEASURE = Cue(
    "measure",
    "the number measures something, or counts only what is new",
    r"\A(?:new \w+|(?:[\w-]+ )?{measure})\Z",
    measure="times, lines, bytes, tests, files",
    match_case=True,
    examples=["It has 5 {measure}.", "It has 5 new backends."],
    counterexamples=["It has 5 backends."],
)
