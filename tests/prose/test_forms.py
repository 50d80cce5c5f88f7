"""The ways of naming code other than a code span in plain Markdown."""

import pytest

from stilltrue.prose.fixes import Fix, TextEdit, apply_fixes
from tests.prose.story import doubts, tell

PURGE = """def purge_rows(table, limit):
    rows = [row for row in table.scan(limit) if row.age > 30]
    for row in rows:
        table.delete(row.key, reason="expired")
    return len(rows)
"""
CLIENT = """import os

TOKEN = os.environ["TIDE_API_TOKEN"]


def open_link(host):
    channel = dial(host, port=443, timeout=30)
    channel.greet(TOKEN, version=2)
    return channel
"""
COMMANDS = {f"shop/commands/{name}.py": f"{name.upper()} = 1\n" for name in ("buy", "sell")}
BEFORE = {
    "shop/__init__.py": "",
    "shop/rows.py": PURGE
    + "\n\nclass Basket:\n    items = []\n\n\ndef count_rows(table):\n    last_seen = 1\n",
    "shop/net/client.py": CLIENT,
    "shop/net/keys.py": 'KEY = env("TIDE_OLD_KEY")\nROWS = pandas.read_table(KEY)\n',
    "shop/files.py": 'STATE = ".shop/state.json"\nLOG = ".shop/trace.log"\nKEEP = ".shop/keep.json"\n',
    "shop/mail.py": "def send_mail(to):\n    post(to)\n",
} | COMMANDS
AFTER = {
    "shop/rows.py": PURGE.replace("purge_rows", "clear_rows")
    + "\n\ndef count_rows(table, since):\n    pass\n",
    "shop/net/client.py": None,
    "shop/net/link.py": CLIENT,
    "shop/net/keys.py": "KEY = 1\n",
    "shop/files.py": 'STATE = ".local/shop/state.json"\nLOG = join(".shop", "trace.log")\n'
    'KEEP = ".local/shop/keep.json"\nFALLBACK = ".shop/keep.json"\n',
    "shop/mail.py": "A = 1\nB = 2\nC = 3\nD = 4\n\n\ndef send_mail(to):\n    post(to)\n",
} | dict.fromkeys(COMMANDS)

FORGE = "https://github.com/acme/code"
# Each with what its fix puts in place of which words.
FIXED = [
    *(
        (text, "purge_rows", "clear_rows")
        for text in (
            "Call <code>purge_rows</code>.",
            "<table>\n<tr><td><code>purge_rows</code></td></tr>\n</table>",
            "<details><summary>More</summary>\nCall `purge_rows`.\n</details>",
            "!!! note\n\n    Call `purge_rows`.",
            '???+ tip "More"\n\n    === "Python"\n\n        Call `purge_rows`.',
            "```ad-note\nCall `purge_rows`.\n```",
            "```python\nfrom shop.rows import purge_rows\n```",
            "> ```\n> rows.purge_rows(t, 3)\n> ```",
            "```mermaid\ngraph TD\n  A[run<br>purge_rows] --> B\n```",
            "Then purge_rows runs.",
            "Then **purge_rows** runs.",
            "Run:\n\n    purge_rows(t, 3)",
            "<pre>\npurge_rows(t, 3)\n</pre>",
            "See `shop/rows.py#purge_rows`.",
        )
    ),
    *(
        (text, "client", "link")
        for text in (
            "```text\nmy-project/\n|-- shop\n|   `-- net\n|       `-- client.py\n```",
            "```\nshop/\n  net/   - the wire\n    keys.py, client.py\n```",
            "```\nacme/code/\n└── shop/net/\n    └── client.py\n```",
            "The sockets are in client.py for now.",
            "@shop/net/client.py",
            "See `$REPO_ROOT/shop/net/client.py`.",
            "Run `python -m shop.net.client`.",
            "Import `shop.net.client.open_link`.",
            "Get https://raw.githubusercontent.com/acme/code/main/shop/net/client.py first.",
            "See https://gitlab.com/acme/team/code/-/blob/main/shop/net/client.py",
            f"See [it]({FORGE}/blob/refs/heads/main/shop/net/client.py).",
        )
    ),
    ("```\nshop/\n└── net/\n    ├── client.py  # sockets\n    └── keys.py\n```", "client.py", "link.py  "),
    ("It keeps `~/.shop/state.json`.", ".shop/", ".local/shop/"),
    (f"See [`send_mail`]({FORGE}/blob/main/shop/mail.py#L1).", "L1", "L7"),
]
DOUBTED = [
    ("```yaml\nscript: shop/net/client.py\n```", "path_moved", "shop/net/client.py"),
    ("```sh\nexport TIDE_OLD_KEY=abc\n```", "gone", "TIDE_OLD_KEY"),
    ("```python\nfrom shop.rows import Basket\n```", "gone", "Basket"),
    ("```python\ncount_rows(\n    orders,\n)\n```", "signature", "count_rows"),
    ("```python\ndef count_rows(table):\n```", "signature", "count_rows"),
    ("```python\nfrom shop.net import client\n```", "path_moved", "client"),
    ("Add `shop/commands/<name>.py`.", "path_gone", "shop/commands/<name>.py"),
    ("```\nshop/\n└── commands/\n    ├── buy.py\n    └── sell.py\n```", "path_gone", "commands/"),
]
LEFT_ALONE = [
    "It keeps `.shop/trace.log` and `.shop/keep.json`.",
    "```\nshop/\n├── cart.py\n├── till.py\n├── bank.py\n├── tax.py\n└── net/client.py\n```",
    "```python\ndef purge_rows():\n    my_own(step_one, step_two)\n```",
    "```python\nread_table(path)\nother.Thing.purge_rows_later()\n```",
    "```python\nlast_seen = 3\nprint(last_seen)\n```",
    "```mermaid\ngraph TD\n  purge_rows --> B\n```",
    "```sh\nenv | grep TIDE_OLD_KEY_*\n```",
    "```diff\n-purge_rows(t, 3)\n```",
    "Before:\n\n```python\npurge_rows(t, 3)\n```",
    "```python\ncount_rows(...)\ncount_rows(orders, 3)\n```",
    "See [[purge_rows]] and [it](other.md#purge_rows). %% purge_rows %%",
    "See `$HOME/shop/net/client.py` and `net.client`.",
    "See `shop/net/*.py`.",
    "```\nother/\n└── web/\n    └── client.py\n```",
    "Get https://raw.githubusercontent.com/acme/code/v1.0/shop/net/client.py first.",
    "Get https://raw.githubusercontent.com/acme/code/develop/shop/net/client.py first.",
    f"See {FORGE}/blob/develop/shop/net/client.py first.",
    "```html\n<code>`other`</code>\n```",
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_form_is_read_and_fixed(world, line_end):
    cases = [text for text, *_ in (*FIXED, *DOUBTED)] + LEFT_ALONE
    sections = [f"## Case\n\n{text}\n\n" for text in cases]
    text = ("---\nrepo: code\n---\n" + "".join(sections)).replace("\n", line_end)
    world.code.git("config", "remote.origin.url", FORGE)
    world.code.commit({"shop/net/__init__.py": ""}, day="2024-12-01")
    tell(world, BEFORE, text.encode(), AFTER)
    found, by_case, line = doubts(world), {}, 4
    for case, section in zip(cases, sections, strict=True):
        by_case[case] = [each for each in found if 0 <= each["line"] - line < section.count("\n")]
        line += section.count("\n")

    def fixed(case):
        fixes = (each["fix"] for each in by_case[case] if each["fix"])
        new, _ = apply_fixes(
            text, [Fix(True, tuple(TextEdit(**edit) for edit in fix["edits"])) for fix in fixes]
        )
        return new.replace(line_end, "\n").split("## Case")[1 + cases.index(case)].strip()

    assert {case: fixed(case) for case, *_ in FIXED} == {case: case.replace(*edit) for case, *edit in FIXED}
    named = {case: [(each["kind"], each["text"]) for each in own] for case, own in by_case.items()}
    assert {case: named[case] for case, *_ in DOUBTED} == {case: [tuple(doubt)] for case, *doubt in DOUBTED}
    assert {case: named[case] for case in LEFT_ALONE if named[case]} == {}


def test_a_file_that_the_source_puts_elsewhere_is_firmly_moved_only_if_git_had_it(world):
    source = 'A = ".shop/state.json"\nB = ".shop/trace.log"\nC = ".shop/keep.json"\n'
    before = {"files.py": source, ".shop/state.json": "{}\n", ".shop/keep.json": "[]\n"}
    after = dict.fromkeys(before) | {".gitignore": ".shop/\n"}
    after["files.py"] = source.replace(".shop/", ".local/shop/", 2)
    text = "See `.shop/state.json`.\n\nSee `.shop/trace.log`.\n\nSee `.shop/keep.json`.\n"
    tell(world, before, f"---\nrepo: code\n---\n{text}", after)
    assert [(each["text"], each["form"], each["firm"]) for each in doubts(world)] == [
        (".shop/state.json", None, True),
        (".shop/trace.log", "quoted path", False),
    ]
