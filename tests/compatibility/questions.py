"""What is asked of a release to record its surface, and of which vaults. Add to the tables; never cut."""

import shlex

from tests.compatibility.record import SILENT_READER, write_vault
from tests.transcripts.talk import Talk
from tests.world import World, note

# In this order, each with --json.
RUNS = """
    init
    check
    reconcile
    check Cap
    check Nowhere
    queue
    diff Cap
    lint
    hygiene
    doctor
    search drain
    show Cap
    show code:q.py::drain
    notes-for code:q.py
    path Cap Old
    impact HEAD~1 HEAD --repo code
    impact HEAD~1 HEAD --repo code --exit-code
    export
    accept Cap
    check Cap --worktree
    new "Retry thrice" --project feed
    anchor "Retry thrice" code:q.py::push
    supersede Old "Retry thrice"
    migrate rename Cap Limit
    migrate scope-names LOG
    migrate tags
    migrate refs --apply
"""
CALLS = [
    ("search", {"text": "drain"}),
    ("read_note", {"note": "Cap"}),
    ("notes_for", {"code": "code:q.py"}),
    ("show", {"name": "Cap"}),
    ("path", {"start": "Cap", "end": "Old"}),
    ("impact", {"revisions": ["HEAD~1", "HEAD"], "repo": "code"}),
    ("queue", {}),
    ("diff", {"note": "Cap"}),
    ("accept", {"note": "Cap", "reason": "The cap stands."}),
    ("create_note", {"title": "Retry thrice", "body": "Text."}),
    ("anchor", {"note": "Retry thrice", "code": "code:q.py::push"}),
    ("supersede", {"old": "Old", "new": "Retry thrice"}),
]
PROSE_RUNS = """
    audit
    audit --all --touched
    notes-for code:q.py
    impact HEAD~1 HEAD --repo code
    check
    reconcile
    queue
    queue --by commit
    diff Limits
    status
    status --as-of 2025-01-02
    show Limits
    hygiene
    sessions code:q.py
    sessions --search drain
    sessions --undocumented
    code find drain --repo code
    code callers drain_all --repo code
    code callees main --repo code
    code impact drain_all --repo code
    code neighbors q.py --repo code
    code overview --repo code
    code layers --repo code
    code tour --repo code
    code cochange --repo code
    code export --repo code
    migrate prose
    accept Limits
    history Limits
"""
PROSE_CALLS = [
    ("audit", {"all": True, "touched": True}),
    ("notes_for", {"code": "code:q.py"}),
    ("diff", {"note": "Limits"}),
    ("sessions", {"name": "code:q.py"}),
    ("code_symbol", {"question": "impact", "name": "drain_all", "repo": "code"}),
    ("code_map", {"repo": "code"}),
]
READER_RUNS = f"""
    audit
    audit --all
    audit Contradicted --explain
    check
    check --unwatched
    impact HEAD~1 HEAD --repo code
    queue
    diff Contradicted
    diff Read
    anchor Contradicted
    search tries
    lint
    migrate prose --likely
    migrate conventions
    read --dry-run
    read Read --again --reader {shlex.quote(SILENT_READER)}
    sessions --draft two
    reconcile
    status
"""
READER_CALLS = [
    ("audit", {"all": True}),
    ("diff", {"note": "Contradicted"}),
    ("search", {"text": "tries"}),
    ("queue", {}),
]
VAULT_SETTINGS = {
    "prose": ["true", "false"],
    "watch": ['"body"', '"claims"', '"signature"', '"exists"'],
    "records": ['["Plans"]'],
    "living": ['["Plans/Howto"]'],
    "types": ['["idea"]'],
    "statuses": ['["parked"]'],
    "reverify_days": ["7"],
    "evidence": ['"commits"', '"diff"', '"none"'],
    "exclude": ['["Archive"]', '"Archive"'],
    "lint.disable": ['["missing-project-tag"]'],
    "repos.code.rev": ['"main"'],
    "repos.code.scip": ['"index.scip"'],
    "repos.code.projects": ['["feed"]'],
}
MACHINE_SETTINGS = {
    "vault": ['"~/vault"'],
    "repos": ['["~/code"]'],
    "semantic": ["false"],
    "semantic_model": ['"~/model"'],
    "transcripts": ['["~/talks"]'],
    "reader": ['"claude"', '"python3 reader.py"'],
    "reader_model": ['"sonnet"'],
    "reader_seconds": ["600"],
}
# What the manual shows of each type. Any other member, and the order of fields, may change.
API_MEMBERS = {
    "Vault": "root notes plan_rename plan_scope_names plan_tags plan_refs plan_properties apply "
    "links backlinks git_dates plan_conventions plan_bodies",
    "Link": "source line target fragment opens embed relation",
    "GitDates": "created updated",
    "Note": "path properties body problem",
    "Migration": "message changes moves skipped warnings summary",
    "Migration.changes[]": "path old new",
    "Migration.moves[]": "old new",
    "Migration.skipped[]": "path line reason candidates",
    "Result": "written commit warnings",
}


def anchored_world(path):
    """It has something for every list of every answer."""
    world = World(path)
    code = "def drain():\n    return 100\n\n\ndef push(item):\n    return [item]\n"
    world.code.commit({"q.py": code, "old.py": "def lone(a):\n    return a * 2 + 1\n"}, day="2025-01-01")
    tagged = {"type": "decision", "tags": "[project/feed]", "verified": "2025-01-02"}
    notes = {
        "projects/feed/Cap.md": note("q.py::drain", body="We drain 100.\n\n- depends_on [[Old]]\n", **tagged),
        "projects/feed/Old.md": note("old.py::lone", body="[[Gone]] [[Caps]] [[Cap#No]] [[LOG]]\n", **tagged),
        "projects/feed/Uses.md": note(body="- depends_on [[Cap]]\n\n`q.py:2`, `no.py:1`\n", **tagged),
        "projects/feed/Invalid.md": note({"symbol": "f"}, tags="[feed]"),
        "projects/feed/LOG.md": "Text.\n",
        "projects/web/LOG.md": "Text.\n",
        "projects/web/docs/Far.md": note(body="[[LOG]]\n", tags="[project/web]"),
        "LOG.md": "Text.\n",
        "Broken.md": "---\ntags: [\n---\n",
        "Gone.md": "Text.\n",
    }
    world.vault.commit(notes, day="2025-01-02")
    world.vault.commit({"Gone.md": None}, day="2025-01-03")
    world.code.git("mv", "old.py", "new.py")
    world.code.commit({"q.py": code.replace("100", "500")}, day="2025-02-01")
    return world


def prose_world(path):
    """The same for notes with no anchors, the code graph and transcripts."""
    world = World(path)
    queue = "def drain_all():\n    return 100\n\n\ndef lone_step(a):\n    return a * 2 + 1\n"
    main = "from q import drain_all\n\n\ndef main():\n    return drain_all()\n"
    test = "from app.run import main\n\n\ndef test_main():\n    assert main()\n"
    far = "def far(rows, gap):\n    return sorted(row.strip().split(gap) for row in rows)\n"
    files = {"q.py": queue, "app/run.py": main, "tests/test_run.py": test, "src/old.py": far}
    world.code.commit(files, day="2025-01-01")
    text = "We call `drain_all()` in `q.py`.\n\nThen `lone_step()` runs.\n\nSee `src/old.py`. [[Gone]]\n"
    notes = {"Limits.md": text, "2025-01-02 Plan.md": text, ".stilltrue.toml": "prose = true\n"}
    world.vault.commit(notes | {"Cap.md": note("q.py::drain_all", verified="2025-01-02")}, day="2025-01-02")
    Talk(path / "talks", "one", world.code.path, day="2025-02-01").ask("Drain more.").edit(
        "q.py", "100", "500"
    ).answer("It drains 500.")
    world.code.git("mv", "src/old.py", "src/new.py")
    world.code.commit({"q.py": "def drain_all():\n    return 500\n"}, day="2025-02-01")
    return world


def reader_world(path):
    """The same for fixes, a model's findings, drafts and conventions."""
    world = World(path)
    write_vault(world)
    old = {"projects/feed/decisions/2025-01-05 Batch.md": "Text.\n\n## Related\n\n- [[Steady]]\n"}
    world.vault.commit(old | {"Muted.md": note({"path": "q.py", "watch": "none"})}, day="2025-03-01")
    Talk(path / "talks", "two", world.code.path, day="2025-03-01").ask("Triple each item, to be safe.").edit(
        "q.py", "item * 2", "item * 3"
    ).answer("Each item is tripled now.")
    return world
