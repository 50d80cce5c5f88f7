"""The same three machines, with sentences to doubt.

Names come and go, a limit changes, and people tick or correct.
One note has no frontmatter, and another has anchors too.
"""

import re

from stilltrue.cache import digest
from stilltrue.prose.dismissals import dismissals
from stilltrue.prose.doubt import GONE, doubt_id
from stilltrue.vault.note import parse_note
from tests.safety.machines import Machines

MENTIONS = {"a": ("help_also",), "b": (), "p": ("help_one", "help_two")}
HELPERS = [word for words in MENTIONS.values() for word in words]
LIMIT = "\nIt retries `MAX_RETRIES` (3) times.\n\n.\n"  # in the note p


def limit(value):
    return {"limit.py": f"MAX_RETRIES = {value}\n"}


def helper(word, is_there=True):
    return {f"{word[5:]}.py": f"def {word}():\n    return 1\n" if is_there else "NOTHING = None\n"}


def sentences(name):
    return "".join(f"\nThen it calls `{word}` for good measure.\n\n.\n" for word in MENTIONS[name])


class ProseMachines(Machines):
    names = tuple(MENTIONS)

    def first_files(self):
        self.read, self.ticked = set(), set()
        self.limits, self.limits_read = [3], set()
        code, notes = super().first_files()
        code |= limit(3)
        for word in HELPERS:
            code |= helper(word)
        notes["p.md"] = "# Title 0\n\n## left\n\n.\n\n.\n\n## right\n\n" + "More on p. " * 300 + "\n"
        notes |= {f"{name}.md": notes[f"{name}.md"] + sentences(name) for name in MENTIONS}
        return code, notes | {"p.md": notes["p.md"] + LIMIT}

    def other_actions(self):
        return [self.toggle_name, self.change_limit] * 4 + [self.correct, self.tick_late, self.cut_and_paste]

    def toggle_name(self, laptop):
        laptop.code.commit(helper(self.random.choice(HELPERS), self.random.random() < 0.35))
        if self.random.random() < 0.7:
            self.push_code(laptop)

    def change_limit(self, laptop):
        self.limits.append(10 + len(self.limits))
        laptop.code.commit(
            limit(self.random.choice([3, self.random.choice(self.limits), *self.limits[-1:] * 2]))
        )
        if self.random.random() < 0.7:
            self.push_code(laptop)

    def tick_late(self, laptop):
        """The limit changes again between the report and its answer."""
        self.change_limit(laptop)
        self.serve()
        self.sync(laptop)
        self.change_limit(laptop)
        self.tick(laptop, "p")

    def cut_and_paste(self, _):
        """obsidian-git commits while the sentences are in the clipboard."""
        self.sync(self.left)
        _, path, text = self.some_note(self.left)
        self.left.vault.commit({path: text.partition("\nThen it calls")[0].encode()})
        self.pass_time()
        self.left.vault.commit({path: text.encode()})
        self.sync(self.left)

    def correct(self, _):
        """Only one of them does, so that the two never edit one line."""
        name, path, text = self.some_note(self.left)
        if standing := sorted(self.mentioned(name, text)):
            word = self.random.choice(standing)
            self.edits[name, word] = f"Nothing is called here, {len(self.edits)}"
            self.left.vault.edit(path, f"\nThen it calls `{word}`", "\n" + self.edits[name, word])

    def saw(self, name, text):
        super().saw(name, text)
        self.limits_read.update(re.findall(r"^> .*`MAX_RETRIES` is now (\d+)", text, re.MULTILINE))
        self.read.update(re.findall(r"^> .*`(help_\w+)` is gone", text, re.MULTILINE))

    def dismissed(self, name, text):
        ids = dismissals(parse_note("", text.encode()))
        return {word for word in MENTIONS[name] if doubt_id(GONE, word) in ids}

    def dismissed_limits(self, text):
        keys = dismissals(parse_note("", text.encode()))
        return {
            str(each) for each in self.limits if any(f".{digest(str(each), digits=4)}" in key for key in keys)
        }

    def check_pins(self, vault):
        super().check_pins(vault)
        for name in MENTIONS:
            text = next(vault.path.glob(f"{name}*.md")).read_text()
            assert self.dismissed(name, text) <= self.read, f"dismissed unseen:\n{text}"
            assert self.dismissed_limits(text) <= self.limits_read, f"a limit dismissed unseen:\n{text}"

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
        today = self.left.code.read("limit.py").split()[-1]
        self.counts["dismissed limits"] += len(self.dismissed_limits(text))
        if name == "p" and today not in {"3", *self.dismissed_limits(text)}:
            return True
        return any(word not in self.left.code.read(*helper(word)) for word in standing)
