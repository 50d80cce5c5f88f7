"""Seeded frontmatter blocks in every style that people and programs write."""

import random

SCALARS = [
    *("plain", "two words", "2025-01-02", "2025_0304", "12:30", "1234e567", "7", "-1.5", "true", "no", "~"),
    *(
        "'it''s'",
        '"[[Team]]"',
        '"a: b # c"',
        '"\\u00e9\\n"',
        "é日本😀",
        "a#b",
        "http://x.test/a",
        "''",
        "0x1F",
    ),
    *("2026-13-45", "[[Hub]]", "[]", "{}", "!!str 5"),
]
VALUES = [
    *("stale", "two words", "a: b", "# c", "", " pad ", "it's", 'say "x"', "[[A|b]]", "yes", "12:30", "1e3"),
    *("2026-01-02", "v1:1234e567@abc", "<A as B>::c", "é😀", "line\nbreak", "---", "a, b", "x\u2028y", "\\"),
    *(True, False, None, 0, 12, 1.5, 1e30, [], {}, ["a", "b c"], [{"repo": "r", "path": "a/b.rs"}]),
    {"k": [1, {"deep": None}]},
]


class Generator:
    """Each comment is numbered, so that a test can follow it."""

    def __init__(self, seed):
        self.random, self.count = random.Random(seed), 0

    def note(self):
        pick = self.random.choice
        lines = self.mapping(0, pick(["", "", "", "  "])) if pick(range(15)) else []
        body = pick(["", "\n", "\nText.\n", "\n\n# Title\n\n---\n\nMore", "\n---\n"])
        text = "\n".join(["---", *lines, *self.gap(), "---"]) + body
        return pick(["", "", "\ufeff"]) + text.replace("\n", pick(["\n", "\n", "\r\n"]))

    def name(self, stem):
        self.count += 1
        return f"{stem}{self.count}x"

    def comment(self):
        return self.random.choice(["", "", "", "  ", f" # {self.name('remark')}: a, [b"])

    def gap(self):
        return self.random.choice([[], [], [], [], [""], [f"# {self.name('remark')}"]])

    def key(self):
        return self.random.choice(["{}", "{}", "{}", '"{}"', "é {}"]).format(self.name("key"))

    def mapping(self, depth, indent):
        lines = []
        for _ in range(self.random.randint(1, 4)):
            first, *rest = self.value(depth, indent, under_key=True)
            lines += [*(self.gap() if lines else []), f"{indent}{self.key()}:{first}", *rest]
        return lines

    def sequence(self, depth, indent):
        lines = []
        for _ in range(self.random.randint(1, 3)):
            if depth < 3 and self.random.random() < 0.4:
                first, *rest = self.mapping(depth + 1, indent + "  ")
                first = " " + first.lstrip()
            else:
                first, *rest = self.value(depth, indent, under_key=False)
            lines += [*self.gap(), f"{indent}-{first}", *rest]
        return lines

    def flow(self, depth, indent):
        pick = self.random.choice
        items = [
            self.flow(depth + 1, indent) if depth < 2 and not pick(range(5)) else pick(SCALARS)
            for _ in range(pick([1, 2, 3]))
        ]
        brackets = pick(["[]", "[]", "{}"])
        items = items if brackets == "[]" else [f"{self.key()}: {item}" for item in items]
        comma = pick([", ", ", ", " , ", f",\n{indent}  "])
        pad = pick(["", "", " "])
        return brackets[0] + pad + comma.join(items) + pick(["", "", ","]) + pad + brackets[1]

    def value(self, depth, indent, under_key):
        pick, deeper = self.random.choice, indent + self.random.choice(["  ", "    "])
        kinds = ["scalar"] * 8 + ["empty", "flow", "flow", "text", "wrapped"]
        match pick(kinds + ["mapping", "sequence", "sequence"] * (depth < 3)):
            case "scalar":
                return [f" {pick(SCALARS)}{self.comment()}"]
            case "empty":
                return [self.comment()]
            case "flow":
                return [f" {self.flow(0, indent)}{self.comment()}"]
            case "text":
                return [f" {pick(['|', '>', '|-', '>-'])}", f"{deeper}first", "", f"{deeper}- not: a key"]
            case "wrapped":
                return [" starts here", f"{deeper}and goes on{self.comment()}"]
            case "mapping":
                return [self.comment(), *self.mapping(depth + 1, deeper)]
        return [self.comment(), *self.sequence(depth + 1, pick([indent, deeper]) if under_key else deeper)]

    def damage(self, text):
        for _ in range(self.random.randint(1, 4)):
            at = self.random.randrange(len(text) + 1)
            junk = self.random.choice(
                [*":-#[]{},&*!|>'\"?%@\t\r\n\0 \x85\ufeff", "", "---\n", "...\n", "&a ", "*a"]
            )
            text = text[:at] + junk + text[at + self.random.choice([0, 0, 1, 5]) :]
        return text


def key_paths(value, prefix=()):
    """The path of every key and item."""
    entries = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, item in entries:
        yield (*prefix, key)
        yield from key_paths(item, (*prefix, key))
