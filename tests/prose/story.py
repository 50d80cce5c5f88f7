"""A note is written about some code, and then the code changes."""

from stilltrue.prose.fixes import Fix, TextEdit, apply_fixes


def tell(world, before, text, after, path="Note.md"):
    """Returns the commit of the change."""
    world.code.commit(before, day="2025-01-01")
    world.vault.commit({"README.md": "Notes.\n"}, day="2025-01-01")
    written = world.vault.commit({path: text}, day="2025-01-10")
    commit = world.code.commit(after, "Rework it", day="2025-02-01")
    world.told = (commit, written)
    return commit


def _is_as_told(world):
    """Whether each repo is at the story's last commit, with no edit."""
    for folder, commit in zip((world.code, world.vault), getattr(world, "told", ()), strict=False):
        first, *rest = folder.git("status", "--porcelain=v2", "--branch").splitlines()
        if first != f"# branch.oid {commit}" or not all(line.startswith("#") for line in rest):
            return False
    return hasattr(world, "told")


def doubts(world, *args):
    """What `audit` finds.

    While the story is as it was told, `impact` must find the same in its last commit.
    """
    found = [doubt for note in world.json("audit", *args)["notes"] for doubt in note["doubts"]]
    if not args and _is_as_told(world):
        mentions = world.json("impact", "HEAD~1", "HEAD", "--repo", "code", "--limit", "0")["mentions"]
        in_diff = [each["doubt"] for each in mentions if each["doubt"] and not each["record"]]
        assert _comparable(in_diff) == _comparable(found)
    return found


def _comparable(doubts):
    """A diff names no commit, and it reads plain numbers also in notes that do not name the file."""
    kept = (doubt for doubt in doubts if doubt["kind"] != "number")
    blank = dict.fromkeys(("commit", "day", "subject", "merge"))
    return sorted((doubt | blank for doubt in kept), key=lambda doubt: (doubt["line"], doubt["id"]))


def mended(world, path="Note.md"):
    """The note once every fix that `audit` offers is made."""
    offered = [doubt["fix"] for doubt in doubts(world) if doubt["fix"]]
    fixes = [Fix(each["certain"], tuple(TextEdit(**edit) for edit in each["edits"])) for each in offered]
    return apply_fixes(world.vault.read(path), fixes)[0]


def kinds(world, *args):
    return [(doubt["kind"], doubt["text"], doubt["replacement"]) for doubt in doubts(world, *args)]


def edited(world, path, code, text, old, new):
    """The doubts after one edit to one file."""
    assert old in code
    tell(world, {path: code}, f"---\nrepo: code\n---\n{text}\n", {path: code.replace(old, new)})
    return kinds(world)


def fixed_lines(world, before, passages, after, kind, line_end="\n"):
    """The doubted passages of a note, each with its line as the fix leaves it, or None if there is no fix."""
    text = "\n\n".join(["---\nrepo: code\n---", *passages, ""]).replace("\n", line_end)
    tell(world, before, text, after)
    by_line = [""] * 5 + [each for each in passages for _ in range(each.count("\n") + 2)]
    lines = {}
    for doubt in doubts(world):
        assert doubt["kind"] in kind.split(), doubt
        assert by_line[doubt["line"]] not in lines, doubt
        line = None
        for edit in reversed(doubt["fix"]["edits"]) if doubt["fix"] else ():
            line, start = line or text.splitlines()[edit["line"] - 1], edit["column"] - 1
            line = line[:start] + edit["new"] + line[start + len(edit["old"]) :]
        lines[by_line[doubt["line"]]] = line
    return lines


def moving(moves, code_of):
    """The files before and after each has moved to its new path, with code of its own."""
    before = {old: code_of(f"part{at}") for at, old in enumerate(moves)}
    return before, dict.fromkeys(moves) | {new: before[old] for old, new in moves.items()}
