"""A generated vault whose anchors point into Django's source, found by Python's own parser."""

import ast
import random
from collections import Counter
from typing import NamedTuple

from tests.world import Folder, World

ANCHORS_PER_NOTE = 3


class Target(NamedTuple):
    repo: str
    path: str
    symbol: str
    line: int  # of its last statement, which is not nested
    column: int


def definitions(source):
    """The functions, classes and methods that a file defines once."""
    found = []
    for node in ast.parse(source).body:
        members = node.body if isinstance(node, ast.ClassDef) else []
        named = [("", node), *((f"{node.name}.", member) for member in members)]
        found += [
            (prefix + item.name, item.body[-1])
            for prefix, item in named
            if isinstance(item, ast.FunctionDef | ast.ClassDef) and item.body[-1].lineno > item.lineno
        ]
    counts = Counter(name for name, _ in found)
    return [(name, last.end_lineno, last.col_offset) for name, last in found if counts[name] == 1]


class DjangoWorld(World):
    """`scale` times 1,000 notes, into `scale` times Django's source, dealt out over `repo_count` repos."""

    def __init__(self, path, django, scale=1, repo_count=1):
        self.chance = random.Random(0)
        names = [f"service-{number:02}" for number in range(repo_count)]
        self.repos = {name: Folder(path / "repos" / name).init() for name in names}
        super().__init__(path, code=self.repos[names[0]])
        sources = {
            file.relative_to(django).as_posix(): file.read_text()
            for file in sorted(django.glob("django/**/*.py"))
        }
        defined = {path: definitions(source) for path, source in sources.items()}
        self.files, candidates = {}, {}
        for name, repo in self.repos.items():
            self.files[name] = self.chance.sample(list(sources), int(len(sources) * scale) // repo_count)
            # The last line makes each repo's files its own, so that no cached result serves two.
            repo.commit(
                {path: f"{sources[path]}# {name}\n".encode() for path in self.files[name]}, day="2025-04-02"
            )
            candidates[name] = [
                Target(name, path, *row) for path in self.files[name] for row in defined[path]
            ]
        self.notes = {}
        words = sorted(
            {
                word
                for rows in defined.values()
                for row in rows
                for word in row[0].lower().replace(".", "_").split("_")
                if word.isalpha()
            }
        )
        for number in range(int(1000 * scale)):
            project = names[number % repo_count]
            title = " ".join(self.chance.sample(words, 4))[:80].capitalize()
            self.notes[f"projects/{project}/{title} {number}.md"] = self.chance.sample(
                candidates[project], ANCHORS_PER_NOTE
            )
        paths = list(self.notes)
        notes = {path: self._note(path, targets, paths, words) for path, targets in self.notes.items()}
        logs = {
            f"projects/{name}/{log}.md": f"# {log}\n\n[[TOPICS]]\n"
            for name in [*names, "shared"]
            for log in ("LOG", "TOPICS")
        }
        self.vault.commit(notes | logs, day="2025-04-03")

    def _note(self, path, targets, paths, words):
        project = targets[0].repo
        refs = "".join(f"  - repo: {t.repo}\n    path: {t.path}\n    symbol: {t.symbol}\n" for t in targets)
        links = [f"[[{other.rpartition('/')[2][:-3]}]]" for other in self.chance.sample(paths, 14)] + [
            "[[LOG]]"
        ]
        prose = "\n\n".join(f"{' '.join(self.chance.sample(words, 12))}, as in {link}." for link in links[1:])
        cited = "".join(f"- `{t.symbol}` at `{t.path}:{t.line}`\n" for t in targets)
        return (
            f"---\ntitle: {path.rpartition('/')[2][:-3]}\n"
            f"type: decision\nproject: {project}\nstatus: active\n"
            f"date: 2025-04-03\ncode_refs:\n{refs}tags: [project/{project}, type/decision]\n---\n"
            f"## Context\n\n{prose}\n\n{cited}\n## Relations\n- depends_on {links[0]}\n"
        )

    def comment_a_tenth(self):
        for name, repo in self.repos.items():
            paths = self.chance.sample(self.files[name], len(self.files[name]) // 10)
            repo.commit({path: f"# A comment.\n{repo.read(path)}".encode() for path in paths}, "Add comments")

    def change_symbols(self, share):
        """Add a statement to that share of the anchored symbols, over five commits a repo."""
        targets = sorted({target for targets in self.notes.values() for target in targets})
        chosen = sorted(
            self.chance.sample(targets, int(len(targets) * share)), key=lambda target: -target.line
        )
        for name, repo in self.repos.items():
            own = [target for target in chosen if target.repo == name]
            for number in range(5):
                for target in own[number * len(own) // 5 : (number + 1) * len(own) // 5]:
                    lines = repo.read(target.path).split("\n")
                    shift = lines[0] == "# A comment."
                    lines.insert(target.line + shift, " " * target.column + "changed = True")
                    repo.write({target.path: "\n".join(lines).encode()})
                repo.commit(message=f"Change behaviour, part {number + 1}")

    def drop_anchors(self):
        texts = {path: self.vault.read(path).replace("\ncode_refs:", "\nformer_refs:") for path in self.notes}
        self.vault.commit({path: text.encode() for path, text in texts.items()})

    def anchored_blobs(self, commit="HEAD"):
        """Of the first repo's anchored files."""
        paths = {target.path for targets in self.notes.values() for target in targets}
        rows = (row.split() for row in self.code.git("ls-tree", "-r", commit).split("\n"))
        return {blob for _, _, blob, path in rows if path in paths}
