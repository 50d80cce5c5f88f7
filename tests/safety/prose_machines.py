"""The same three machines, with sentences to doubt.

Names come and go, a limit changes, and people tick either box or correct.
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
STATED = re.compile(r"^It retries `MAX_RETRIES` \((.*)\) times(.*)\.$", re.MULTILINE)


def limit(value):
    return {"limit.py": f"MAX_RETRIES = {value}\n"}


def own_text(text):
    return text[text.index("## left") :]


def helper(word, is_there=True):
    return {f"{word[5:]}.py": f"def {word}():\n    return 1\n" if is_there else "NOTHING = None\n"}


def sentences(name):
    return "".join(f"\nThen it calls `{word}` for good measure.\n\n.\n" for word in MENTIONS[name])


class ProseMachines(Machines):
    names = tuple(MENTIONS)

    def first_files(self):
        self.read, self.ticked = set(), set()
        self.limits, self.limits_read = [3], set()
        self.fixes_read, self.wording = set(), ""
        code, notes = super().first_files()
        code |= limit(3)
        for word in HELPERS:
            code |= helper(word)
        notes["p.md"] = "# Title 0\n\n## left\n\n.\n\n.\n\n## right\n\n" + "More on p. " * 300 + "\n"
        notes |= {f"{name}.md": notes[f"{name}.md"] + sentences(name) for name in MENTIONS}
        return code, notes | {"p.md": notes["p.md"] + LIMIT}

    def other_actions(self):
        seldom = [self.correct, self.cut_and_paste, self.reword]
        ticks = [self.tick_fixes, self.tick_late, self.fix_soon]
        return [self.toggle_name, self.change_limit] * 4 + ticks * 3 + seldom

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
        ticks = self.counts["ticks"] + self.counts["fix ticks"]
        self.random.choice([self.tick, self.tick_fixes])(laptop, "p")
        self.counts["late ticks"] += self.counts["ticks"] + self.counts["fix ticks"] - ticks

    def fix_soon(self, laptop):
        """The limit stays as it is until the tick is taken in: here, on the server, or by both at once."""
        self.change_limit(laptop)
        self.push_code(laptop)
        made = self.counts["fixes made"]
        for _ in range(2):  # a report that stood already shows an older value, and is renewed first
            self.serve()
            self.sync(laptop)
            self.tick_fixes(laptop)
            runners = self.random.choice((["laptop"], ["server"], ["laptop", "server"]))
            if "server" in runners:
                self.sync(laptop)
                self.serve()
            if "laptop" in runners:
                self.reconcile(laptop)
            self.sync(laptop)
            self.counts["fixes made by two machines at once"] += self.counts["fixes made"] - made == 2
            if self.counts["fixes made"] > made:
                break

    def tick_fixes(self, laptop, name="p"):
        _, path, text = self.some_note(laptop, name)
        if "apply_fixes: false" in text:
            laptop.vault.edit(path, "apply_fixes: false", "apply_fixes: true")
            self.counts["fix ticks"] += 1
            shown = re.findall(r"^> .* times([^.]*)\.”.*\n.*\n> .*ix: `(\d+)` → `(\d+)`", text, re.MULTILINE)
            self.fixes_read.update(shown)

    def reword(self, _):
        """Everyone syncs first, as editing a line that another machine has fixed is a real conflict."""
        for laptop in (self.right, self.left):
            self.sync(laptop)
        _, path, text = self.some_note(self.left, "p")
        self.wording = f" on day {self.clock}"
        self.left.vault.write(
            {path: STATED.sub(rf"It retries `MAX_RETRIES` (\1) times{self.wording}.", text)}
        )
        for laptop in self.laptops:
            self.sync(laptop)

    def check_fixes(self, before, after):
        """A run may change the note's own text only by a ticked fix, shown for this very sentence."""
        if own_text(before) != own_text(after):
            (old, wording), (new, _) = (STATED.search(text).groups() for text in (before, after))
            assert (wording, old, new) in self.fixes_read, f"a fix that was not shown:\n{before}"
            assert "apply_fixes: true" in before and "apply_fixes: true" not in after, f"no tick:\n{before}"
            assert own_text(after) == own_text(before).replace(f"({old})", f"({new})"), f"more:\n{after}"
            self.counts["fixes made"] += 1

    def reconcile(self, laptop):
        before = self.some_note(laptop, "p")[2]
        super().reconcile(laptop)
        self.check_fixes(before, self.some_note(laptop, "p")[2])

    def served_note(self):
        [path] = (
            each for each in self.remote.git("ls-tree", "--name-only", "main").splitlines() if each[0] == "p"
        )
        return self.remote.git("show", f"main:{path}")

    def is_real_conflict(self, diff):
        """Two machines have written different fixes into one sentence."""
        return len(re.findall(r"^(?:\+ | \+)It retries", diff, re.MULTILINE)) == 2

    def cut_and_paste(self, _):
        """obsidian-git commits while the sentences are in the clipboard."""
        self.sync(self.left)
        _, path, text = self.some_note(self.left)
        self.left.vault.commit({path: text.partition("\nThen it calls")[0].encode()})
        self.pass_time()
        self.left.vault.commit({path: text.encode()})
        self.counts["cuts and pastes"] += 1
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
        before = self.served_note()
        super().serve()
        self.check_fixes(before, self.served_note())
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
        is_dismissed_now = today in self.dismissed_limits(text)
        assert name != "p" or not self.driver or STATED.search(text)[2] == self.wording, f"lost:\n{text}"
        if name == "p" and today != (stated := STATED.search(text)[1]) and not is_dismissed_now:
            # Only a force-push can leave the value in no ancestor. Then nothing proves the sentence, and
            # nothing shows that a mark which stands already is wrong.
            ever = self.left.code.git("log", "--full-history", "-m", "-p", "--", "limit.py")
            is_in_an_ancestor = f"+MAX_RETRIES = {stated}\n" in f"{ever}\n"
            self.counts["values in no ancestor"] += not is_in_an_ancestor
            if is_in_an_ancestor or "status: stale" in text:
                return True
        return any(word not in self.left.code.read(*helper(word)) for word in standing)
