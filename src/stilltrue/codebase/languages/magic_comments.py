"""The comments that Ruby reads, such as `# frozen_string_literal: true`. They bear on a whole file."""

import re

from stilltrue.patterns import regex

_HEAD = regex(r"(?ms)(?:\s*+#[^\n]*+|\s*+^=begin.*?^=end[^\n]*+)*+")  # what stands before the first token
_COMMENT = regex(r"(?m)^[ \t]*+#([^\n]*+)")
_SETTING = regex(r"""\s*+([\w-]++)\s*+:\s*+"?([\w.-]++)"?\s*+""")
_ENCODING = regex(r"(?i)#.*?coding[ \t]*+[:=][ \t]*+([\w.-]++)")
_ONLY_IN_THE_HEAD = ("frozen_string_literal",)
_ANYWHERE = ("shareable_constant_value", "warn_indent")


def magic_comments(lines: list[str]) -> list[str]:
    """List each setting as `name:value`, however it is spelled. UTF-8 is the default, and is left out."""
    text = "\n".join(lines)
    head = _HEAD.match(text)
    declared = _ENCODING.match("".join(lines[1:2] if text.startswith("#!") else lines[:1]).lstrip())
    found = [f"encoding:{declared[1].lower()}"] if declared and declared[1].lower() != "utf-8" else []
    for comment in _COMMENT.finditer(text):
        names = (*_ANYWHERE, *(_ONLY_IN_THE_HEAD if head and comment.start() < head.end() else ()))
        in_emacs_style = re.search(r"-\*-(.*)-\*-", comment[1])
        for part in in_emacs_style[1].split(";") if in_emacs_style else [comment[1]]:
            setting = _SETTING.fullmatch(part.lower().replace("-", "_"))
            found += [f"{setting[1]}:{setting[2]}"] if setting and setting[1] in names else []
    return found
