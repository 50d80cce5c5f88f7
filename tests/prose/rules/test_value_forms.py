from tests.prose.story import doubts, fixed_lines

BEFORE = {
    "c.py": 'MAX_BATCH = 1000\nLOG_LEVEL = "info"\nWAIT_SECONDS = 5\nPOLL_MS = 5\n\n\n'
    "def send(read_limit=20, wait_limit=None):\n    pass\n",
    "c.go": "package c\n\nconst ReadTimeout = 5 * time.Second\nconst IdleTimeout = 60 * time.Second\n",
    "cli.py": 'p.add_argument(\n    "-w",\n    "--wait",\n    help="(in s)",\n    default=5,\n)\n',
    "cli.js": "program.option('--page-size <n>', 'rows', 20);\n",
    "App.java": 'class App {\n  int t() { return conf.getInt("shop.net.timeout", 100); }\n}\n',
    "c.rb": "def self.default_dial_wait\n  15\nend\n",
}
AFTER = {
    "c.py": 'MAX_BATCH = 2500\nLOG_LEVEL = "warning"\nWAIT_SECONDS = 5000\nPOLL_MS: int = 5\n\n\n'
    "def send(read_limit=None, wait_limit=60):\n    pass\n",
    "c.go": "package c\n\nconst ReadTimeout = 5 * time.Minute\nconst IdleTimeout = 1 * time.Minute\n",
    "cli.py": BEFORE["cli.py"].replace("=5", "=60"),
    "cli.js": BEFORE["cli.js"].replace("20", "50"),
    "App.java": BEFORE["App.java"].replace("100", "7"),
    "c.rb": BEFORE["c.rb"].replace("15", "2"),
}


def test_a_value_is_read_as_people_write_it(world):
    fixes = {
        "`LOG_LEVEL` defaults to “info”.": "`LOG_LEVEL` defaults to “warning”.",
        "`LOG_LEVEL` defaults to **info**.": "`LOG_LEVEL` defaults to **warning**.",
        "| Name | Default |\n|---|---|\n| `LOG_LEVEL` | info |": "| `LOG_LEVEL` | warning |",
        "`MAX_BATCH` is _1000_.": "`MAX_BATCH` is _2500_.",
        "`MAX_BATCH` is 1 000.": "`MAX_BATCH` is 2 500.",
        "`MAX_BATCH` ist standardmäßig 1.000.": "`MAX_BATCH` ist standardmäßig 2.500.",
        "- `MAX_BATCH`\n  - Default: 1000": "  - Default: 2500",
        "### `MAX_BATCH`\n\n- Type: `int`\n- **Default:** `1000`\n\n## More": "- **Default:** `2500`",
        "### MAX_BATCH\n\nHow many (default: 1000).\n\n## More": "How many (default: 2500).",
        "### `MAX_BATCH`\n\n| Type | Default |\n|---|---|\n| int | 1000 |\n\n## More": "| int | 2500 |",
        "**MAX_BATCH** defaults to 1000.": "**MAX_BATCH** defaults to 2500.",
        "`LOG_LEVEL` defaults to info.": "`LOG_LEVEL` defaults to warning.",
        "`read_limit` defaults to 20.": None,
        "`wait_limit` defaults to `None`.": "`wait_limit` defaults to `60`.",
        "`ReadTimeout` is 5 seconds.": "`ReadTimeout` is 300 seconds.",
        "`WAIT_SECONDS` is 5 seconds.": "`WAIT_SECONDS` is 5000 seconds.",
        "- `-w, --wait <s>`: how long (default: 5).": "- `-w, --wait <s>`: how long (default: 60).",
        "`--page-size` defaults to 20.": "`--page-size` defaults to 50.",
        "`shop.net.timeout` defaults to 100.": "`shop.net.timeout` defaults to 7.",
        "`default_dial_wait` is 15.": "`default_dial_wait` is 2.",
    }
    assert fixed_lines(world, BEFORE, fixes, AFTER, "value") == fixes
    assert {each["form"] for each in doubts(world, "--all")} == {"free value"}


def test_the_same_duration_and_the_default_of_the_next_entry_raise_no_doubt(world):
    passages = [
        "`IdleTimeout` is 60 seconds.",
        "`POLL_MS` is 5 seconds.",
        "```sh\nMAX_BATCH=1000 run\n```",
        "### `MAX_BATCH`\n\nUnlike `OTHER_ONE`, which defaults to 1000.",
        "- `MAX_BATCH`\n- `OTHER_ONE`\n  - Default: 1000",
        "### `MAX_BATCH`\n\nHow many.\n\n### `OTHER_ONE`\n\nDefault: 1000",
    ]
    assert fixed_lines(world, BEFORE, passages, AFTER, "value") == {}
