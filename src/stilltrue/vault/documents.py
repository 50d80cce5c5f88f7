"""Tell by its path the Markdown that is no ordinary note: what Obsidian hides, and what agents obey."""

from stilltrue.patterns import regex

AGENT_FOLDERS = (".claude", ".cursor", ".github")
SUFFIXES = (".md", ".mdx", ".markdown", ".mdc")  # the last is that of Cursor's rules

_READ_AS_IT_IS = regex(r"(?i)(?:^|/)(?:readme|claude|agents|gemini|skill)(?:\.[\w-]+)?\.md\Z")
_INSTRUCTIONS = regex(
    r"(?:^|/)(?:\.(?:claude|cursor|github)/(?:skills|agents|commands|rules|instructions|prompts)/|SKILL\.md\Z)"
)


def is_note(path: str) -> bool:
    return path[-3:].lower() == ".md"


def is_markdown(path: str) -> bool:
    return path.lower().endswith(SUFFIXES)


def is_hidden(path: str) -> bool:
    return "/." in f"/{path}"


def is_shown(path: str) -> bool:
    """Whether Obsidian shows the file as a note."""
    return is_note(path) and not is_hidden(path)


def is_readme_or_agent_file(path: str) -> bool:
    """Whether a forge or an agent would read the file as it is, with any marks of ours in it."""
    return bool(_READ_AS_IT_IS.search(path))


def is_instruction(path: str) -> bool:
    """Whether it is a skill, a command or a rule for agents, whose name may well be `review` or `plan`."""
    return bool(_INSTRUCTIONS.search(path))
