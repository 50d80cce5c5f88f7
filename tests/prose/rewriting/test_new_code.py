"""The wording of a parameter list, a list of members and a fence."""

import pytest

from stilltrue.cache import Cache
from stilltrue.prose.fixes import apply_fixes, fix_of
from stilltrue.prose.rewriting.fences import fence_rewrites
from stilltrue.prose.rewriting.markup import as_text
from stilltrue.prose.rewriting.members import member_rewrites
from stilltrue.prose.rewriting.signatures import signature_rewrites
from stilltrue.prose.text.mentions import read_mentions
from stilltrue.vault.note import parse_note


def first_mention(text):
    return read_mentions([parse_note("A.md", text.encode())], Cache())["A.md"][0]


def made(text, rewrites):
    fix = fix_of(text, rewrites, certain=False)
    return fix and apply_fixes(text, [fix])[0]


RUST = (
    "fn run(&self, job: &Job, n: u32) -> bool {",
    "fn run(&self, job: &Job, mut log: Log, n: u32) -> bool {",
)


@pytest.mark.parametrize(
    ("before", "now", "shown", "expected"),
    [
        (*RUST, "run(job, n)", "run(job, log, n)"),
        (*RUST, "run(job,n)", "run(job,log,n)"),
        (*RUST, "run(&job, n) -> bool", "run(&job, log, n) -> bool"),
        (*RUST, "run(&Job, u32)", "run(&Job, Log, u32)"),
        (*RUST, "run(&self, job: &Job, n: u32)", "run(&self, job: &Job, log: Log, n: u32)"),
        (
            "fn run(a: u8) -> u8 {",
            "fn run(a: u64) -> Result<u8> {",
            "run(a: u8) -> u8",
            "run(a: u64) -> Result<u8>",
        ),
        ("fn run(a: u8) -> Vec<u8> {", "fn run() -> bool {", "run(a) -> Vec", None),
        ("def run(a, b=1):", "def run(c, a, b=1, d=2):", "run(a)", "run(c, a)"),
        ("def run(a, b=1):", "def run(c, a, *, d=2):", "run(a, b=1)", "run(c, a, *, d=2)"),
        ("function run(a: A, b = 1) {", "function run(c: C, d = 2) {", "run(a, b?)", "run(c, d?)"),
        ("func run(a int) {", "func run(ctx context.Context, a int) {", "run(a)", "run(ctx, a)"),
        (
            "func run(ctx Context, a, b string) {",
            "func run(ctx Context, a, b string, r *Log) {",
            "run(ctx, a, b string)",
            "run(ctx, a, b string, r *Log)",
        ),
        ("void run(int a) {", "void run(char *name, int a) {", "run(a)", "run(name, a)"),
        ("def run(a):", "def run(a, b='`'):", "run(a)", None),
    ],
)
def test_new_parameters_keep_the_style_of_the_old(before, now, shown, expected):
    text = f"Call `{shown}`."
    rewrites = as_text(text, signature_rewrites(first_mention(text), "run", before, now))
    assert made(text, rewrites) == (expected and f"Call `{expected}`.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One of `Aa`, `Bb` or `Cc`.", "One of `Aa`, `Bb`, `Cc` or `Dd`."),
        ("Three states: `Aa`,\n`Bb`, and `Cc`.", "Four states: `Aa`,\n`Bb`, `Cc`, and `Dd`."),
        ("`S { Aa, Bb, Cc }`", "`S { Aa, Bb, Cc, Dd }`"),
        (r"| `'Aa' \| 'Bb' \| 'Cc'` |", r"| `'Aa' \| 'Bb' \| 'Cc' \| 'Dd'` |"),
        ("`S::Aa` / `S::Bb` / `S::Cc`", "`S::Aa` / `S::Bb` / `S::Cc` / `S::Dd`"),
        ("`Aa` starts, `Bb` waits and `Cc` ends.", None),
        ("`Aa`, `Bb`, `Cc` (the last).", None),
    ],
)
def test_a_new_member_joins_a_plain_list(text, expected):
    rewrites = member_rewrites(text, (0, len(text)), {"Aa", "Bb", "Cc"}, ["Aa", "Bb", "Cc", "Dd"], ["Dd"])
    assert made(text, rewrites) == expected


CODE = "class Q:\n    def run(self):\n        first_step()\n"
CODE += "        second_step()\n        third_step()\n        end()\n"
FENCE = "```python\ndef run(self):\n  first_step()\n  second_step()\n  third_step()\n```\n"


def updated(text, new):
    now = CODE.replace("        second_step()\n", new)
    return made(text, fence_rewrites(text, first_mention(text), "q.py", CODE, now, ["second_step()"]))


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("        other()\n", "  other()\n"),
        ("", ""),
        ("        if ready:\n            other()\n", "  if ready:\n      other()\n"),
    ],
)
@pytest.mark.parametrize(("lead", "end"), [("", "\n"), ("> ", "\r\n")])
def test_a_fence_follows_its_code(new, expected, lead, end):
    def saved(text):
        return "".join(lead + line + end for line in text.splitlines())

    assert updated(saved(FENCE), new) == saved(FENCE.replace("  second_step()\n", expected))


@pytest.mark.parametrize(
    "new", ["        other(\n", "        say('```')\n", "        password = 'hunter2x9z'\n"]
)
def test_a_fence_takes_no_open_bracket_no_fence_and_no_credential(new):
    assert updated(FENCE, new) is None


def test_a_fence_takes_no_lines_of_the_next_construct():
    assert updated(FENCE, "        other()\n    def stop(self):\n") is None


def test_a_fence_keeps_a_literal_that_got_a_name():
    text, code = (each.replace("second_step()", "second_step(3)") for each in (FENCE, CODE))
    for new, is_fixed in (("4", True), ("MOST_STEPS", False)):
        rewrites = fence_rewrites(text, first_mention(text), "q.py", code, code.replace("3", new), [])
        assert bool(rewrites) == is_fixed


def test_a_line_with_the_writers_comment_is_not_replaced():
    assert updated(FENCE.replace("second_step()", "second_step()  # slow"), "        other()\n") is None
