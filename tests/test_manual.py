"""The manual names only commands, flags and pages that exist."""

import re
from pathlib import Path

import click
import pytest

from stilltrue.cli.main import stilltrue

ROOT = Path(__file__).parents[1]
CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)

every_page = pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)


@every_page
def test_commands_and_flags(page):
    code = "\n".join(CODE.findall(page.read_text()))
    for line in re.findall(r"(?:^|`|\$ |exec )stilltrue ([a-z][^`#\n]*)", code, re.MULTILINE):
        command, context, words = stilltrue, click.Context(stilltrue), line.split()
        while isinstance(command, click.Group) and words and re.fullmatch("[a-z][a-z-]*", words[0]):
            command = command.get_command(context, words.pop(0))
            assert command, line
        flags = {flag for option in command.get_params(context) for flag in option.opts}
        assert {word for word in words if re.fullmatch("--[a-z-]+", word)} <= flags, line


@every_page
def test_links(page):
    for target, fragment in re.findall(
        r"\]\((?!http)([^)#]*)(?:#([^)]+))?\)", CODE.sub("", page.read_text())
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if fragment:
            headings = re.findall(r"^#+ (.+)", linked.read_text(), re.MULTILINE)
            assert fragment in [re.sub(r"[^\w -]", "", name).lower().replace(" ", "-") for name in headings]


def test_the_map_names_modules_that_exist():
    named = re.findall(r"`([a-z_/]+(?:/|\.py))`", (ROOT / "docs/architecture.md").read_text())
    homes = (ROOT, *(ROOT / "src/stilltrue" / room for room in ("", "vault", "codebase")))
    assert len(named) > 50
    assert [name for name in named if not any((home / name).exists() for home in homes)] == []
