from tests.prose.story import doubts, fixed_lines, tell

CARGO = '[package]\nname = "kiln"\nversion = "{}"\nrust-version = "{}"\n'
BEFORE = {
    "Cargo.toml": CARGO.format("0.4.1", "1.70"),
    "pyproject.toml": '[project]\nname = "glaze"\nversion = "1.2.0"\nrequires-python = ">=3.10"\n',
    "package.json": '\ufeff{"engines": {"node": ">=18.0.0"}}',
    "go.mod": "module example.com/kiln\r\n\r\ngo 1.21\r\n",
    "v.ts": "export const SDK_VERSION = '2.32.1';\n",
}
AFTER = {
    "Cargo.toml": CARGO.format("0.6.0", "1.85.1"),
    "pyproject.toml": '[project]\nname = "glaze"\nversion = "1.3.0"\nrequires-python = ">=3.12"\n',
    "package.json": '{"engines": {"node": ">=22.0.0"}}',
    "go.mod": "module example.com/kiln\r\n\r\ngo 1.23.0\r\n",
    "v.ts": "export const SDK_VERSION = '3.6.0';\n",
}


def test_a_version_is_brought_up_to_date(world):
    fixes = {
        "`SDK_VERSION` is `2.32.1`.": "`SDK_VERSION` is `3.6.0`.",
        "| `SDK_VERSION` | `v.ts` | Pinned (v2.32.1) |": "| `SDK_VERSION` | `v.ts` | Pinned (v3.6.0) |",
        "Building needs Rust 1.70 or later.": "Building needs Rust 1.85 or later.",
        "- **Python** 3.10+": "- **Python** 3.12+",
        "It requires Node.js 18.": "It requires Node.js 22.",
        "Go >= 1.21": "Go >= 1.23",
        "Run `pip install glaze==1.2.0`.": "Run `pip install glaze==1.3.0`.",
        "```sh\ncargo install kiln --version 0.4.1\n```": "cargo install kiln --version 0.6.0",
        '```sh\nKILN_VERSION="0.4.1"\ncurl -O "$URL"\n```': 'KILN_VERSION="0.6.0"',
        '```toml\nkiln = "0.4"\n```': 'kiln = "0.6"',
    }
    assert fixed_lines(world, BEFORE, fixes, AFTER, "version", "\r\n") == fixes


def test_history_examples_and_the_versions_of_others_raise_no_doubt(world):
    passages = [
        "Streaming has been there since 0.4.1, and shipped in v0.4.1.",
        "`SDK_VERSION` has been pinned since 2.32.1.",
        "`SDK_VERSION` is `2.30.0`.",
        "It requires a feature that was stabilized in Rust 1.70.",
        "We timed it on Python 3.10.",
        "It needs Rust 1.60 or later.",
        "Run `pip install other==1.2.0`, or `pip install 'glaze>=1.2.0'`.",
        '```toml\nglaze = "1.2"\n```',
        '```sh\nVERSION="0.4.1"\ngit tag "v$VERSION"\n```',
        "```sh\nkiln update\n# Current version: 0.4.1\n```",
        "For a specific release, run `pip install glaze==1.2.0`.",
    ]
    assert fixed_lines(world, BEFORE, passages, AFTER, "version") == {}


def test_a_note_that_is_named_after_a_release_may_install_it(world):
    tell(world, BEFORE, "---\nrepo: code\n---\nRun `pip install glaze==1.2.0`.\n", AFTER, "Glaze 1.2.0.md")
    assert doubts(world, "--all") == []


def test_a_broken_manifest_declares_nothing(world):
    assert fixed_lines(world, BEFORE, ["It needs Rust 1.70."], {"Cargo.toml": "[package"}, "version") == {}
