import pytest

from stilltrue.codebase.literals.bindings import bindings
from stilltrue.codebase.literals.roles import Role


def roles(code):
    word = next(word for word in ("MAX_WAIT", "max_wait", "maxWait") if word in code)
    return {value: each.role for value, each in bindings(word, code).items()}


@pytest.mark.parametrize(
    "code",
    [
        "pub(crate) const MAX_WAIT: Duration = Duration::from_secs(30);",
        "#[cfg(test)]\nconst MAX_WAIT: u64 = 1;\n#[cfg(not(test))]\nconst MAX_WAIT: u64 = 30;",
        "MAX_WAIT: Final[int] = 30",
        "MAX_WAIT = timedelta(seconds=30)",
        "class Queue:\n    MAX_WAIT = 30",
        "export const MAX_WAIT = 30 as const;",
        "class Queue {\n  private static readonly maxWait = 30;\n}",
        "const (\n\tother = 1\n\tmaxWait = 30 * time.Second\n)",
    ],
)
def test_constants(code):
    assert roles(code) == {30: Role.CONSTANT}


@pytest.mark.parametrize(
    "code",
    [
        "impl Default for Config {\n    fn default() -> Self {\n        Self {\n            max_wait: 30,",
        "impl Queue {\n    pub fn new() -> Self {\n        Self { max_wait: 30 }",
        'env::var("MAX_WAIT")\n    .ok()\n    .and_then(|text| text.parse().ok())\n    .unwrap_or(30)',
        'MAX_WAIT = int(os.environ.get("MAX_WAIT", "30"))',
        "class Settings:\n    max_wait: int = 30",
        "def run(job, max_wait=30):",
        "def run(\n    job,\n    max_wait: int = 30,\n):",
        'parser.add_argument("--max_wait", type=int, default=30)',
        "const wait = options.maxWait ?? 30;",
        "const schema = z.object({\n  maxWait: z.number().int().default(30),",
        "export const LIMITS = {\n  queue: {\n    maxWait: 30,",
        "func DefaultConfig() Config {\n\treturn Config{\n\t\tmaxWait: 30,",
        'flag.IntVar(&wait, "max_wait", 30, "seconds")',
    ],
)
def test_defaults(code):
    assert roles(code) == {30: Role.DEFAULT}


@pytest.mark.parametrize(
    "code",
    [
        "def main():\n    run(job, max_wait=30)",
        "def main():\n    max_wait = 30",
        "def main():\n    run(\n        max_wait=30,\n    )",
        "fn main() {\n    let config = Config { max_wait: 30, ..Default::default() };",
        "const config = start({ maxWait: 30 });",
        "function main() {\n  spawn(command, {\n    env: { MAX_WAIT: '30' },",
        "func DefaultConfig() Config {\n\tif slow {\n\t\tconfig.maxWait = 30",
        'def main():\n    os.putenv("MAX_WAIT", "30")',
        'func main() {\n\tos.Setenv("MAX_WAIT", "30")',
    ],
)
def test_uses(code):
    assert roles(code) == {30: Role.USE}
