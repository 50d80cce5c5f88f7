"""Moves and renames: the right repair, or none."""

import pytest

from tests.review.scene import refs
from tests.world import note

BODY = "(items: &[u32]) -> u32 { let total = items.iter().sum::<u32>(); total.saturating_mul(WEIGHT) }\n"
SCORE, RANK = f"fn score{BODY}", f"fn rank{BODY}"
CHANGED = SCORE.replace("WEIGHT", "2")
KEPT = "fn kept() {}\n"
TEXT = "".join(f"line {number}\n" for number in range(20))
UNWRITTEN = (
    'package a\nfunc DeleteUser(w W) {\n\thttp.Error(w, "not implemented", http.StatusNotImplemented)\n}\n'
)
REMARKS = "".join(f"REM Clause {at} of the licence binds you\n" for at in range(9))
STUB = "pub fn is_admin(&self, user: &User, request: &Request) -> Result<bool, Error> { Ok(false) }\n"
LICENCE = "".join(f"// Clause {number} of the licence, which every file has.\n" for number in range(20))
LOGIN = "export function render(form: Form) { return checkPassword(form.user, form.secret); }\n"
CHART = "export function render(points: number[]) { return line(points); }\n"
SETTINGS = '{\n"target": "es2022",\n"strict": true,\n"outDir": "dist",\n"module": "node16"\n}\n'
FLAG = "class {}:\n    def enabled(self):\n        return True\n"

CASES = {
    "a trivial body whose callers took the new name": (
        "a.rs::is_admin",
        {"a.rs": STUB, "b.rs": "fn show() { if is_admin(me) { bill() } }"},
        {"a.rs": STUB.replace("is_admin", "is_staff"), "b.rs": "fn show() { if is_staff(me) { bill() } }"},
        ("renamed", None, "is_staff"),
    ),
    "a trivial body whose owner's users took the new name": (
        "a.py::Cache.enabled",
        {"a.py": FLAG.format("Cache") + "run(Cache())\n"},
        {"a.py": FLAG.format("Store") + "run(Store())\n"},
        ("renamed", None, "Store.enabled"),
    ),
    "a trivial body made private": (
        "a.rs::is_admin",
        {"a.rs": STUB},
        {"a.rs": STUB.replace("is_admin", "_is_admin")},
        ("renamed", None, "_is_admin"),
    ),
    "settings move with their folder": (
        "login/tsconfig.json",
        {"login/tsconfig.json": SETTINGS, "login/index.ts": LOGIN},
        {
            "login/tsconfig.json": None,
            "login/index.ts": None,
            "auth/tsconfig.json": SETTINGS,
            "auth/index.ts": LOGIN,
        },
        ("moved", "auth/tsconfig.json", None),
    ),
    "moved": ("a.rs::score", {"a.rs": SCORE}, {"a.rs": KEPT, "b.rs": SCORE}, ("moved", "b.rs", "score")),
    "moved and changed": (
        "a.rs::score",
        {"a.rs": SCORE},
        {"a.rs": None, "b.rs": CHANGED},
        ("code_changed", "b.rs", "score"),
    ),
    "moved and rewritten, with a long name": (
        "a.rs::sum_all_weights",
        {"a.rs": f"fn sum_all_weights{BODY}"},
        {"a.rs": None, "b.rs": "fn sum_all_weights(game: Game) -> Points { game.points() }"},
        ("code_changed", "b.rs", "sum_all_weights"),
    ),
    "moved with hundreds of files that use it": (
        "a.rs::A::score",
        {"a.rs": f"impl A {{ {SCORE} }}"},
        {f"user{number}.rs": "fn f() { A::score() }" for number in range(200)}
        | {"a.rs": None, "b.rs": f"impl<T>\n    A<T>\nwhere T: Sized {{ {SCORE} }}"},
        ("moved", "b.rs", "A::score"),
    ),
    "a field that moved with its struct": (
        "a.rs::A::limit",
        {"a.rs": "struct A { limit: u8 }"},
        {"a.rs": KEPT, "b.rs": "pub struct A { limit: u8 }"},
        ("moved", "b.rs", "A::limit"),
    ),
    "renamed": ("a.rs::score", {"a.rs": SCORE}, {"a.rs": RANK}, ("renamed", None, "rank")),
    "renamed and moved": (
        "a.rs::score",
        {"a.rs": SCORE},
        {"a.rs": None, "b.rs": RANK},
        ("renamed", "b.rs", "rank"),
    ),
    "new owner": (
        "a.rs::A::score",
        {"a.rs": f"impl A {{ {SCORE} }}"},
        {"a.rs": f"impl B {{ {SCORE} }}"},
        ("renamed", None, "B::score"),
    ),
    "new owner, which it mentions, in a new file": (
        "a.rs::Scoreboard::score",
        {"a.rs": f"impl Scoreboard {{ {SCORE.replace('WEIGHT', 'Scoreboard::WEIGHT')} }}"},
        {"a.rs": None, "b.rs": f"impl B {{ {SCORE.replace('WEIGHT', 'B::WEIGHT')} }}"},
        ("renamed", "b.rs", "B::score"),
    ),
    "wrapped in a module": (
        "a.rs::score",
        {"a.rs": SCORE},
        {"a.rs": f"mod unix {{ {SCORE} }}"},
        ("renamed", None, "unix::score"),
    ),
    "moved while its trait took other arguments": (
        "a.rs::A::score",
        {"a.rs": f"impl Judge<B> for A {{ {SCORE} }}"},
        {"a.rs": None, "b.rs": f"impl Judge<S, B> for A {{ {CHANGED} }}"},
        ("code_changed", "b.rs", "A::score"),
    ),
    "struct turned enum": (
        "a.rs::A",
        {"a.rs": "struct A;"},
        {"a.rs": "enum A {}"},
        ("code_changed", None, None),
    ),
    "a namesake appears": (
        "a.rs::score",
        {"a.rs": f"impl A {{ {SCORE} }}"},
        {"a.rs": f"impl A {{ {SCORE} }} {CHANGED}"},
        ("ok", None, None),
    ),
    "a field gets a getter": (
        "a.rs::A::len",
        {"a.rs": "struct A { len: u32 }"},
        {"a.rs": "struct A { len: u32 } impl A { fn len(&self) -> u32 { self.len } }"},
        ("ok", None, None),
    ),
    "copies merged into one": (
        "a.rs::score",
        {"a.rs": SCORE, "b.rs": SCORE},
        {"a.rs": KEPT, "b.rs": KEPT, "c.rs": SCORE},
        ("moved", "c.rs", "score"),
    ),
    "alike files move together": (
        "old/a.rs::score",
        {"old/a.rs": SCORE + "fn a() {}", "old/b.rs": SCORE + "fn b() {}"},
        {
            "old/a.rs": None,
            "old/b.rs": None,
            "new/a.rs": SCORE + "fn a() {}",
            "new/b.rs": SCORE + "fn b() {}",
        },
        ("moved", "new/a.rs", "score"),
    ),
    "a file moves": ("a.txt", {"a.txt": TEXT}, {"a.txt": None, "d/b.txt": TEXT}, ("moved", "d/b.txt", None)),
    "a file moves and changes": (
        "a.txt",
        {"a.txt": TEXT},
        {"a.txt": None, "d/a.txt": TEXT + "x"},
        ("code_changed", "d/a.txt", None),
    ),
    "a file's line ends change": (
        "a.txt",
        {"a.txt": TEXT},
        {"a.txt": TEXT.replace("\n", "\r\n").encode()},
        ("ok", None, None),
    ),
    "a symbol in a file with no grammar": (
        "a.sql::users",
        {"a.sql": "a"},
        {"a.sql": "b"},
        ("code_changed", None, None),
    ),
    "a comment in a folder": ("d", {"d/a.rs": KEPT}, {"d/a.rs": "// Why.\n" + KEPT}, ("ok", None, None)),
    "a new file in a folder": ("d", {"d/a.rs": KEPT}, {"d/b.txt": "x"}, ("code_changed", None, None)),
    "a folder moves": ("d", {"d/a.rs": KEPT}, {"d/a.rs": None, "e/f/a.rs": KEPT}, ("moved", "e/f", None)),
}
NO_REPAIR = {
    "the twin was there before": (
        "a.rs::score",
        {"a.rs": SCORE, "b.rs": SCORE},
        {"a.rs": None, "b.rs": SCORE + KEPT},
    ),
    "two candidates": ("a.rs::score", {"a.rs": SCORE}, {"a.rs": None, "b.rs": SCORE, "c.rs": SCORE}),
    "two new names": ("a.rs::score", {"a.rs": SCORE}, {"a.rs": RANK + f"fn grade{BODY}"}),
    "two old names": ("a.rs::score", {"a.rs": SCORE + f"fn grade{BODY}"}, {"a.rs": RANK}),
    "a namesake under another owner": (
        "a.rs::score",
        {"a.rs": SCORE + f"impl B {{ {SCORE} }}"},
        {"a.rs": f"impl B {{ {SCORE} }}"},
    ),
    "another file's namesake moved": (
        "a.rs::score",
        {"a.rs": SCORE, "b.rs": CHANGED},
        {"a.rs": None, "b.rs": None, "c.rs": CHANGED},
    ),
    "an unrelated new namesake": (
        "a.rs::score",
        {"a.rs": SCORE},
        {"a.rs": None, "b.rs": "fn score(game: Game) -> Points { game.points() }"},
    ),
    "a trivial body elsewhere": (
        "a.rs::start",
        {"a.rs": "fn start() {}"},
        {"a.rs": None, "b.rs": "fn stop() {}"},
    ),
    "another trait's method": (
        "a.rs::A::fmt",
        {"a.rs": "impl Display for A { fn fmt() { one() } }"},
        {"a.rs": "impl Debug for A { fn fmt() { two() } }"},
    ),
    "one of several impls of a trait": (
        "a.rs::<A as Judge<B>>::score",
        {"a.rs": f"impl Judge<B> for A {{ {SCORE} }} impl Judge<C> for A {{ {CHANGED} }}"},
        {"a.rs": None, "b.rs": f"impl Judge<C> for A {{ {CHANGED} }}"},
    ),
    "an empty file": ("a.txt", {"a.txt": ""}, {"a.txt": None, "b.txt": ""}),
    "a trivial body in its file": (
        "a.rs::is_admin",
        {"a.rs": STUB},
        {"a.rs": STUB.replace("admin", "banned")},
    ),
    "a body that says that it is not written yet": (
        "a.go::DeleteUser",
        {"a.go": UNWRITTEN},
        {"a.go": UNWRITTEN.replace("DeleteUser", "ListOrders")},
    ),
    "only a licence of a batch file in common": (
        "a.bat",
        {"a.bat": REMARKS + "backup"},
        {"a.bat": None, "b.bat": REMARKS + "wipe"},
    ),
    "a trivial body whose name is only imported": (
        "a.rs::is_admin",
        {"a.rs": STUB, "b.rs": "use a::is_admin;"},
        {"a.rs": STUB.replace("admin", "banned"), "b.rs": "use a::is_banned;"},
    ),
    "another constant of that value": (
        "a.py::MAX_TRIES",
        {"a.py": "MAX_TRIES = 3"},
        {"a.py": "MAX_JOBS = 3"},
    ),
    "a stub of another class": (
        "a.py::Cache.enabled",
        {"a.py": FLAG.format("Cache")},
        {"a.py": FLAG.format("Mail")},
    ),
    "a stub of that name elsewhere": (
        "a.rs::run",
        {"a.rs": "fn run() {}"},
        {"a.rs": None, "b.rs": "fn run() {}"},
    ),
    "only a licence in common": ("a.ts", {"a.ts": LICENCE + LOGIN}, {"a.ts": None, "b.ts": LICENCE + CHART}),
    "only a licence in both": ("a/mod.rs", {"a/mod.rs": LICENCE}, {"a/mod.rs": None, "b/mod.rs": LICENCE}),
    "the other file of one template moved": (
        "a.txt",
        {"a.txt": TEXT + "one", "b.txt": TEXT + "two"},
        {"a.txt": None, "b.txt": None, "c.txt": TEXT + "two"},
    ),
}
UNRELATED = (
    {"login/index.ts": LICENCE + LOGIN, "login/tsconfig.json": SETTINGS},
    {"login/index.ts": None, "login/tsconfig.json": None}
    | {"chart/index.ts": LICENCE + CHART, "chart/tsconfig.json": SETTINGS},
)
NO_REPAIR |= {
    f"{ref} and an unrelated folder with the same names": (ref, *UNRELATED)
    for ref in ("login", "login/index.ts", "login/index.ts::render", "login/tsconfig.json")
}
CASES |= {name: (*case, ("symbol_missing", None, None)) for name, case in NO_REPAIR.items()}


@pytest.mark.parametrize(("ref", "before", "after", "expected"), CASES.values(), ids=CASES)
def test_follow(world, ref, before, after, expected):
    world.code.commit(before)
    world.vault.write({"a.md": note(ref)})
    world.run("reconcile", "--no-commit")
    world.code.write(after)
    [in_working_tree] = refs(world, "--worktree")
    world.code.commit()
    [cold], [cached] = refs(world), refs(world)
    assert (cold["verdict"], cold["new_path"], cold["new_symbol"]) == expected
    assert cold == cached == in_working_tree


def test_a_near_match_is_only_suggested(world):
    world.code.commit({"a.rs": SCORE})
    world.vault.write({"a.md": note("a.rs::score")})
    world.run("reconcile")
    world.code.commit({"a.rs": CHANGED.replace("score", "scores")})
    [ref] = refs(world)
    assert (ref["verdict"], ref["new_symbol"], ref["detail"]) == (
        "symbol_missing",
        None,
        "gone; perhaps a.rs::scores",
    )


@pytest.mark.parametrize(("owner", "verdict"), [("Judge", "unchecked"), ("Other", "symbol_missing")])
def test_a_syntax_error_hides_a_member_only_if_its_owner_may_be_there(world, owner, verdict):
    world.code.commit({"a.rs": f"impl Judge {{ {SCORE} }}"})
    world.vault.write({"a.md": note("a.rs::Judge::score")})
    world.run("reconcile")
    world.code.commit({"a.rs": f"impl {owner} {{ score ( }}"})
    assert refs(world)[0]["verdict"] == verdict
