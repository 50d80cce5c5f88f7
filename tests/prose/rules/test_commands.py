from stilltrue.codebase.literals.command_lines import flags, subcommands
from tests.prose.story import doubts, fixed_lines, tell

CLAP = """\
#[derive(clap::Subcommand)]
enum Command {
    Fire {
        #[arg(short, long)]
        expand: bool,
        #[arg(long = "dry")]
        is_dry: bool,
    },
    /// Takes out old pots.
    Prune,
    #[command(name = "cool-down")]
    Cool,
    Load,
}
"""
CLICK = '@cli.command()\n@click.option("-w", "--wait")\ndef mix_clay(wait):\n    pass\n'
BEFORE = {
    "Makefile": "smoke:\n\t./run --all-of-it\nbuild:\n\ttrue\nlint-py:\n\ttrue\n",
    "justfile": "serve port='80':\n    true\n",
    "package.json": '{"scripts": {"test:unit": "vitest", "build": "tsc -b", "docs": "x"}}',
    "Cargo.toml": '[package]\nname = "kiln"\n\n[features]\ntls = []\nzip = []\n',
    "src/main.rs": CLAP,
    "cli.py": CLICK + 'sub.add_parser("weigh")\n',
    "paint/pyproject.toml": '[project]\nname = "paint"\n',
    "paint/run.py": 'p.add_argument("--shade")\nshade = 1\n',
    "cli.js": "program.command('trim <pot>').option('-p, --page-size <n>');\n",
    "main.go": 'package main\n\nvar n = flag.Int("max-conns", 10, "")\n',
}
AFTER = {
    "Makefile": "check:\n\t./run --all-of-it\nbuild:\n\ttrue\nlint-%:\n\ttrue\n",
    "justfile": "other:\n    true\n",
    "package.json": '{"scripts": {"build": "tsc -b"}}',
    "site/package.json": '{"scripts": {"docs": "x"}}',
    "Cargo.toml": '[package]\nname = "kiln"\n\n[features]\nzip = []\n',
    "src/main.rs": CLAP.replace("    Prune,\n", "")
    .replace("expand:", "expand_all:")
    .replace("cool-down", "chill")
    .replace("Load,", '#[command(alias = "load")]\n    Stack,')
    + "fn expand() {}\n",
    "cli.py": "def mix_clay(clay, wait):\n    pass\n",
    "paint/run.py": "shade = 1\n",
    "cli.js": "const pageSize = 1;\n",
    "main.go": "package main\n\nvar maxConns = 10\n",
}


def test_a_name_that_is_no_longer_declared_is_doubted(world):
    fixes = {
        "Run `make build smoke` first.": "Run `make build check` first.",
        "```yaml\n- run: make -j4 -C . smoke\n```": "- run: make -j4 -C . check",
        "Run `npm run-script -s test:unit`.": None,
        "Turn on the `tls` feature.": None,
        '```toml\nkiln = { version = "1", features = ["tls"] }\n```': None,
        "Run `kiln --jobs 2 prune`.": None,
        "Run `python cli.py weigh`.": None,
        "Run `just serve 8080`.": None,
        "```sh\ncd x && npm run test:unit  # quick\n```": None,
        '```\n$ cargo build --features "zip tls"\n```': None,
        "```sh\nRUST_LOG=debug ./target/release/kiln prune\n```": None,
        "Try `cargo run -- cool-down`.": None,
        "```sh\nkiln fire \\\n  --expand\n```": None,
        "| `--expand` | More of it |": None,
        "Run `uv run kiln mix-clay`.": None,
        "Run `kiln weigh`.": None,
        "Run `kiln trim x`.": None,
        "Use `-w, --wait`.": None,
        "Use `--page-size <n>`.": None,
        "Use `-max-conns`.": None,
    }
    assert fixed_lines(world, BEFORE, fixes, AFTER, "command", "\r\n") == fixes


def test_a_command_that_still_runs_or_never_did_raises_no_doubt(world):
    passages = [
        "```sh\nmake build\nmake lint-py\nnpm run docs\nkiln fire --dry\nkiln load\n# make smoke\n```",
        "Run `podman system prune`, `other prune --expand` or `make never`.",
        "`kiln prune` was removed.",
        "```sh\nmake smoke  # removed in v2\n```",
        "Run `docker run --wait x`, `python other.py weigh` or `kiln fire --shade`.",
        '```toml\nother = { version = "1", features = ["tls"] }\n```',
        "```python\nmake smoke\n```",
    ]
    assert fixed_lines(world, BEFORE, passages, AFTER, "command") == {}


def test_a_name_that_the_code_still_spells_raises_no_doubt(world):
    names = ["weigh", "mix-clay", "trim", "--wait", "--page-size", "--shade", "--no-glaze", "--dry-run"]
    before = "".join(f'p.add_{"argument" if "--" in name else "parser"}("{name}")\n' for name in names)
    after = {
        "cli.py": 'LAZY = {\n    "weigh": "kiln.scales",\n}\np.add_argument("--glaze", action=Boolean)\n',
        "app.py": "import typer\n\napp.command()(mix_clay)\n\n\ndef fire(dry_run: DryRun):\n    pass\n",
        "cli/trim.js": "use({ command: 'trim <pot>' }).option('page-size', {});\n"
        "parse({ shade: { type: 'x' } });\n",
        "cmd/usage.go": 'package main\n\nvar usage = "code fire [--wait]"\n',
    }
    passages = [f"```sh\ncode {name}\n```" for name in (*names, "cool")]
    found = fixed_lines(world, {"cli.py": before + 'p.add_parser("cool")\n'}, passages, after, "command")
    assert found == {"```sh\ncode cool\n```": None}


def test_a_script_for_chores_is_a_program_of_its_own(world, rules_own_word):
    before = {"scripts/ship.py": 'p.add_argument("--clean")\n', "scripts/wrap.py": "go()\n"}
    text = "Run `code build --clean`.\n\nRun `python scripts/wrap.py --clean`.\n\nUse `--clean`.\n"
    world.vault.commit(
        {"Own.md": "---\nrepo: code\n---\nRun `python scripts/ship.py --clean`.\n"}, day="2025-01-01"
    )
    tell(world, before, f"---\nrepo: code\n---\n{text}", {"scripts/ship.py": "clean()\n"})
    found = {(each["text"], each["firm"]) for each in doubts(world) if each["kind"] == "command"}
    assert found == {("--clean", False), ("scripts/ship.py --clean", True)}


def test_a_help_text_of_many_lines_hides_no_subcommand_or_flag():
    code = """
#[derive(Subcommand)]
#[command(about = "Jobs; see {docs}")]
enum Commands {
    #[command(long_about = "\\
Usage: load [FILE] now, or later")]
    Load {
        #[arg(long, help = "The # of tries")]
        max_tries: u32,
    },
    Trim,
}
"""
    assert ([*subcommands(code)], [*flags(code)]) == (["load", "trim"], ["max-tries"])
