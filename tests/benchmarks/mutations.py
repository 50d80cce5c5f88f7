"""Change one literal, operator or name at a time, and count the changes that leave an enclosing symbol `ok`.

    python -m tests.benchmarks.mutations FOLDER [--count 1000] [--broken] [--only rust]

FOLDER holds clones of the repositories in REPOS, each under its own name. Pygments picks the tokens, and
indentation says what encloses them, so a definition that the grammar misreads is still expected to change.
With --broken, each file first loses a bracket or gains a stray token.
"""

import argparse
import hashlib
import os
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name, Number, Operator, String

from stilltrue.cache import Cache
from stilltrue.codebase.symbols.sources import Sources
from stilltrue.codebase.tracking.location import sight

_C = r"^(?:[A-Za-z_][\w:<>,*&~ ]*[ *&:])?(?!if|for|while|switch|return|catch)(\w+)\((?!.*;$)"
_C += r"|^(?:class|struct) (?:\w+::)*(\w+).*\{"
_JS = r"^(?:export |default |async )*(?:function\*?|class|interface) (\w+)"
# language: repositories, suffixes, and a line that starts a definition
REPOS = {
    "rust": ("BurntSushi/ripgrep tokio-rs/tokio", ".rs", r"^(?:[\w()]+ )*(?:fn|struct|enum|trait) (\w+)"),
    "python": ("pallets/click", ".py", r"^(?:async )?(?:def|class) (\w+)"),
    "typescript": ("honojs/hono", ".ts", _JS),
    "javascript": ("expressjs/express", ".js", _JS),
    "go": ("spf13/cobra", ".go", r"^(?:func(?: \(.*?\))?|type) (\w+)"),
    "java": ("google/gson", ".java", r"^(?:public|private|protected) [^=(]*?(?:class (\w+)|(\w+)\()"),
    "ruby": ("rack/rack", ".rb", r"^(?:def (?:self\.)?|class |module )(\w+)(?![\w:])"),
    "c": ("jqlang/jq", ".c", _C),
    "cpp": ("google/leveldb", ".cc .h", _C),
}
MOST_BYTES = 20_000
A_FILE = 10
_SWAPS = {
    "+": "-",
    "-": "+",
    "==": "!=",
    "!=": "==",
    "&&": "||",
    "||": "&&",
    "<=": ">=",
    ">=": "<=",
    "*": "/",
}


class Version:
    """As much of a snapshot as one file needs."""

    def __init__(self, sources, path, text):
        data = text.encode()
        self.file = sources.file(hashlib.sha256(data).hexdigest(), path, lambda: data)

    def source(self, path):
        return self.file


def edits(language, text):
    """Each as an offset, the text there, and what replaces it."""
    for at, kind, token in get_lexer_by_name(language).get_tokens_unprocessed(text):
        word = re.search(r"(?<![\\\w])\w+", token)
        if kind in Operator and token in _SWAPS:
            yield at, token, _SWAPS[token]
        elif kind in Number and token.isdigit():
            yield at, token, str(int(token) + 1)
        elif word and (kind in Name or kind in String or kind in Comment.Preproc) and kind not in String.Doc:
            yield at + word.start(), word[0], f"{word[0]}x"


def enclosing_names(lines, number, header):
    """Of the definitions that a line is indented under."""
    names = []
    margin = len(lines[number - 1]) - len(lines[number - 1].lstrip())
    for line in reversed(lines[: number - 1] if not lines[number - 1].startswith("#") else []):
        code, indent = line.strip(), len(line) - len(line.lstrip())
        if indent < margin and code and not re.fullmatch(r"[{#)].*|\w+:|where", code):
            margin = indent
            # What stands in a macro, a test or an unnamed block is not its namesake outside.
            if re.search(r"^macro_rules|^TEST|^int main|\bdo\b|\bnew \w+\(\) \{", code):
                names = []
            elif found := re.match(header, code):
                names.append(found[found.lastindex])
    return names


def is_around(symbol, lines, number):
    """In `var a = 1, b = 2` the lines of `b` start at `var`, but `a` is not in it."""
    spans = (first for first, last in symbol.spans if first < number < last)
    return any(symbol.word in "".join(lines[first - 1 : number - 1]) for first in spans)


def broken(text, chance):
    if chance.random() < 0.5 and (brackets := list(re.finditer(r"(?m)[)}](?=;?$)", text))):
        at = chance.choice(brackets).start()
        return text[:at] + text[at + 1 :]
    at = chance.choice([found.end() for found in re.finditer(r"\w\(|\Z", text)])
    return f"{text[:at]} @@ {text[at:]}"


def mutate(language, file, is_broken, chance, sources, counts):
    path, intact = file.name, file.read_text(errors="replace")
    text = broken(intact, chance) if is_broken else intact
    base, lines, possible = Version(sources, path, text), text.split("\n"), list(edits(language, text))
    symbols = Version(sources, path, intact).file.outline.symbols
    for at, old, new in chance.sample(possible, min(A_FILE, len(possible))):
        number = text.count("\n", 0, at) + 1
        on_line = [each for each in symbols if any(first <= number <= last for first, last in each.spans)]
        # Of each group, one must change.
        groups = [[each] for each in on_line if is_around(each, lines, number)]
        for name in enclosing_names(lines, number, REPOS[language][2]):
            groups.append([each for each in symbols if each.word == name])
        if not (groups := list(filter(None, [on_line, *groups]))):
            continue
        head = Version(sources, path, text[:at] + new + text[at + len(old) :])
        enclosing = {each for group in groups for each in group}
        others = [each for each in symbols if each not in enclosing and base.file.find(each.identity)]
        others = chance.sample(others, min(3, len(others)))
        holding = {each for each in (*enclosing, *others) if holds(base, head, path, each)}
        counts.update(mutations=1, damaged=bool(base.file.outline.unreadable), others=len(others))
        place = f"{file}:{number} {old} -> {new} in {lines[number - 1].strip()[:70]!r}"
        place += "".join(
            f" (broken: line {n + 1})" for n, line in enumerate(intact.split("\n")) if line != lines[n]
        )
        if missed := [group[0].name for group in groups if holding.issuperset(group)]:
            counts["missed"] += 1
            print("  missed", missed[0], place)
        # A symbol is named after its owner, so a change in a name or a keyword is that of its members too.
        for other in others if not old[0].isalpha() else ():
            if other not in holding:
                counts["others flagged"] += 1
                print("  flagged", other.name, place)
        counts["others"] -= len(others) * old[0].isalpha()


def holds(base, head, path, symbol):
    before = sight(base, path, symbol)
    now = before and before.again(head)
    return now is not None and now.fingerprint == before.fingerprint


def run(language, folder, count, is_broken):
    repos, suffixes, _ = REPOS[language]
    roots = [folder / repo.partition("/")[2] for repo in repos.split()]
    files = sorted(file for root in roots for suffix in suffixes.split() for file in root.rglob(f"*{suffix}"))
    files = [file for file in files if file.is_file() and file.stat().st_size <= MOST_BYTES]
    chance, counts, sources = random.Random(language), Counter(), Sources(Cache())
    while counts["mutations"] < count:
        mutate(language, chance.choice(files), is_broken, chance, sources, counts)
    print(language, dict(counts), flush=True)
    return counts["missed"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--broken", action="store_true")
    parser.add_argument("--only", choices=REPOS, action="append")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        missed = sum(run(language, args.folder, args.count, args.broken) for language in args.only or REPOS)
    raise SystemExit(bool(missed))


if __name__ == "__main__":
    main()
