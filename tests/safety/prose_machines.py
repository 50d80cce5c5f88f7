"""The same three machines with `prose` on. Names come and go in the code, and people tick or correct.

One note has no frontmatter, and another has anchors too.
"""

import re

from stilltrue.prose.doubt import GONE, doubt_id
from stilltrue.review.stored_doubts import dismissals
from stilltrue.vault.note import parse_note
from tests.safety.machines import Machines

MENTIONS = {"a": ("help_also",), "b": (), "p": ("help_one", "help_two")}
HELPERS = [word for words in MENTIONS.values() for word in words]


def helper(word, is_there=True):
    return {f"{word[5:]}.py": f"def {word}():\n    return 1\n" if is_there else "NOTHING = None\n"}


def sentences(name):
    return "".join(f"\nThen it calls `{word}` for good measure.\n\n.\n" for word in MENTIONS[name])


class ProseMachines(Machines):
    names = tuple(MENTIONS)

    def first_files(self):
        self.read, self.ticked = set(), set()
        code, notes = super().first_files()
        for word in HELPERS:
            code |= helper(word)
        notes["p.md"] = "# Title 0\n\n## left\n\n.\n\n.\n\n## right\n\n" + "More on p. " * 300 + "\n"
        notes |= {f"{name}.md": notes[f"{name}.md"] + sentences(name) for name in MENTIONS}
        return code, notes | {".stilltrue.toml": notes[".stilltrue.toml"] + "\nprose = true\n"}

    def other_actions(self):
        return [self.toggle_name] * 6 + [self.correct]

    def toggle_name(self, laptop):
        laptop.code.commit(helper(self.random.choice(HELPERS), self.random.random() < 0.35))
        if self.random.random() < 0.7:
            self.push_code(laptop)

    def correct(self, _):
        """Only one of them does, so that the two never edit one line."""
        name, path, text = self.some_note(self.left)
        if standing := sorted(self.mentioned(name, text)):
            word = self.random.choice(standing)
            self.edits[name, word] = f"Nothing is called here, {len(self.edits)}"
            self.left.vault.edit(path, f"\nThen it calls `{word}`", "\n" + self.edits[name, word])

    def saw(self, name, text):
        super().saw(name, text)
        self.read.update(re.findall(r"^> .*`(help_\w+)` is gone", text, re.MULTILINE))

    def dismissed(self, name, text):
        ids = dismissals(parse_note("", text.encode()))
        return {word for word in MENTIONS[name] if doubt_id(GONE, word) in ids}

    def check_pins(self, vault):
        super().check_pins(vault)
        for name in MENTIONS:
            text = next(vault.path.glob(f"{name}*.md")).read_text()
            assert self.dismissed(name, text) <= self.read, f"dismissed unseen:\n{text}"

    def serve(self, _=None):
        """A dismissal that has reached the remote stays for as long as its mention."""
        super().serve()
        for path in self.remote.git("ls-tree", "--name-only", "main").splitlines():
            if (name := path[0]) in MENTIONS and self.driver:
                text = self.remote.git("show", f"main:{path}")
                self.ticked |= self.dismissed(name, text)
                lost = self.ticked & self.mentioned(name, text) - self.dismissed(name, text)
                assert not lost, f"the dismissal of {lost} is lost:\n{text}"

    def mentioned(self, name, text):
        return {word for word in MENTIONS[name] if f"\nThen it calls `{word}`" in text}

    def is_contradicted(self, name, text):
        standing = self.mentioned(name, text) - self.dismissed(name, text)
        self.counts["dismissed"] += len(self.dismissed(name, text))
        return any(word not in self.left.code.read(*helper(word)) for word in standing)
