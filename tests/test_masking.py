import random
import string

import pytest

from stilltrue.masking import MASK, masked, may_be_credential
from stilltrue.masking.diffs import masked_diff, masked_hunk


def made_up(length, letters=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(letters, k=length))


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("use AKIA{} there", made_up(16, string.ascii_uppercase)),
        ("(ghp_{})", made_up(36)),
        ("github_pat_{}.", made_up(82)),
        ("sk-ant-api03-{}", made_up(95, string.ascii_letters + string.digits + "-_")),
        ("`sk_live_{}`", made_up(24)),
        ("xoxb-12-34-{}", made_up(24)),
        ("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{}", made_up(43)),
        ("postgres://app:{}@db/shop", "swordfish"),
        ("export DB_PASSWORD={} && make", "swordfish"),
        ("db:\r\n  password: {}\r\n", "swordfish"),
        ('{{"apiKey": "{}", "token": "other one"}}', "correct horse"),
        ("the password is {}, I think", "hunter2"),
        ("**Password:** {} for now", "hunter2"),
        ("secret token: {} then", made_up(32, string.hexdigits[:16])),
        ("curl -H 'Authorization: Basic {}' it", "YWRtaW46cHc="),
        ("İİ login --password {} --yes", "hunter22"),
        ("Authorization: Bearer {}", made_up(12)),
        ("aws_secret_access_key = {}", made_up(40, string.ascii_letters + "/+")),
        ("-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----", "abc\ndef"),
        ("-----BEGIN PRIVATE KEY-----\n{}", "cut short"),
        ('AUTH_HEADER = "Basic {}"', "bWU6RkFLRQ=="),
        ('RELAY = "mail:{}"', "Fak3_Pw9x"),
        ('SMTP_LOGIN = "{}"', "hunter22"),
        ('send("Bearer {}")', "sk-abc123"),
        ('TOKEN_SERVICE_TOKEN = "{}"', "letmein"),
        ("KEY_VAULT_KEY: {}", "opensesame"),
        ("the password for the staging box is {}", "hunter2"),
        ('if "{}" == password:', "hunter22"),
        ('assert_eq!(config.password, "{}");', "hunter22"),
        ('PASSWORD = "dev" if DEBUG else "{}"', "hunter22"),
        ('USER, PASSWORD = "me", "{}"', "hunter22"),
        ('headers.insert("x-api-key", HeaderValue::from_static("{}"));', "hunter22"),
        ('getConnection(url, "root", "{}")', "hunter22"),
        ('WORDS = "{}"', "abandon ability able about above absent absorb abstract absurd abuse access acid"),
        ("密钥是{}。", made_up(40)),
    ],
)
def test_credentials_are_masked(text, secret):
    result = masked(text.format(secret))
    assert MASK in result
    assert not any(secret[at : at + 6] in result for at in range(len(secret) - 5))


@pytest.mark.parametrize(
    "text",
    [
        "mysql -uroot -p{} db",
        "# the password is {}",
        "/* The admin password for staging was {}. */",
        "# use {}2 as the password",
        "log in with password {}",
        'print("Sign in using the password `{}` and press Enter.")',
        "Connect as admin, password {}, to see it",
        "user bob and password {}\r\n",
        "The staging box (password {}) is slow",
        "Log in with password: {} to see it",
        "Set the admin password to {} for now",
        "The password defaults to **{}**.",
        "Use {} as the password",
        "- **Password:** `{}`",
        "# login: admin / {}",
        "// Login: alice / {}",
        "**Credentials:** `bob`/`{}2`",
        "Sign in as me@example.com / {}.",
        "default creds are root:{}",
        "user/pass: admin/{} (staging)",
        "// password changed from {0}1 to {0}2",
        "password = <<EOF\n{}\nEOF\n",
        "PASSWORD = <<~'TEXT'.strip\r\n  {}\r\n  TEXT\r\n",
        "$password = <<<EOT\nfirst\n{}",
        "cat > db_password.txt << EOF\n{}\nEOF",
        "cat <<EOF > /run/secrets/db\n{}\nEOF",
        "chpasswd <<EOF\nroot:{}\nEOF",
        "docker login --password-stdin <<< '{}'",
        "mysqldump -h db \\\n  -p'{}' shop",
        "curl -u admin:{} https://x.example",
        "curl -sS --user 'admin:{}' https://x.example",
        'run(["curl", "-u", "admin:{}"])',
        "http -a admin:{} x.example",
        "git clone https://{}@x.example/repo",
        "use redis://:{}@cache:6379",
        "amqp://app:p@ss/{}!@queue",
        "app:{}@tcp(db:3306)/shop",
        "Server=db;Password={};",
        "sshpass -p {} ssh db",
        "docker login -u me -p {}",
        "echo {} | docker login --password-stdin",
        "redis-cli -h cache -a {}",
        "sqlcmd -U sa -P {}",
        "PGPASSWORD={} psql",
        "keytool -storepass {}",
        "openssl rsa -passin pass:{}",
        "wget --password {} x",
        "htpasswd -b users me {}",
        "CREATE USER app IDENTIFIED BY '{}';",
        "ALTER ROLE app PASSWORD '{}';",
        'pub const DB_PASSWORD: &str = "{}";',
        'def connect(password: str = "{}"):',
        'let api_key = String::from("{}");',
        'var dbPass string = "{}"',
        '#define WIFI_PSK "{}"',
        'SECRET_KEY = (\n    b"{}"\n)',
        'SECRET_KEY = """\n{}\n"""',
        'url = os.getenv("DB_PASSWORD", "{}")',
        'password = os.environ.get("DB", "{}")',
        'env::var("API_TOKEN").unwrap_or("{}")',
        "const a = process.env.JWT_SECRET || '{}';",
        'client.setPassword("{}")',
        'if password == "{}":',
        'get(url, auth=("admin", "{}"))',
        "<password>{}</password>",
        "`DB_PASSWORD` is `{}`.",
        "Set the password to '{}'",
        "`DB_PASSWORD` defaults to `{}`.",
        "| `DB_PASSWORD` | `{}` |",
        'API_KEYS = [\n    "one",\n    "{}",\n]',
        'const PASSWORDS: &[&str] = &["one", "{}"];',
        "db:\n  password: |\n    one\n    {}\n  port: 5432\n",
        "api_keys:\n  - one\n  - {}\n",
        "Cookie: session={}",
        'static ADMIN_PASS: &\'static str = "{}";',
        'const SECRET: [u8; 9] = *b"{}";',
        'const TOTP_SEED: &str = "{}";',
        'request.header("X-Api-Key", "{}")',
        'config.set("db.password", "{}")',
        'flag.StringVar(&pw, "db-pass", "{}", "the password")',
        'parser.add_argument(\n    "--password",\n    help="Yours",\n    default="{}",\n)',
        '#[arg(long, env = "DB_PASSWORD", default_value = "{}")]',
        '#[arg(long, default_value = "{}")]\npub password: String,',
        'fn default_password() -> String {{\n    "{}".into()\n}}',
        'def get_password() -> str:\n    return "{}"',
        "- name: DB_PASSWORD\r\n  value: {}\r\n",
        '<add key="DbPassword" value="{}"/>',
        'variable "db_password" {{\n  default = "{}"\n}}',
        "openssl enc -aes-256-cbc -k {}",
        "gh secret set MAIL --body {}",
    ],
)
def test_a_plain_word_is_masked_where_a_password_stands(text):
    result = masked(text.format("swordfish"))
    assert "swordfish" not in result
    assert result.count("\n") == text.count("\n")
    assert masked(result) == result


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("DB_PASSWORD", '"changeme"', True),
        ("db.password", "123456", True),
        ("Settings::stripeKey", "swordfish", True),
        ("ADMIN_PIN", "1234", True),
        ("GITHUB_TOKEN_PROD", "abc123def", True),
        ("UPSTREAM", made_up(32), True),
        ("UPSTREAM", made_up(32, "0123456789abcdef"), True),
        ("TOKEN_URL", "https://app:swordfish@x.example", True),
        ("PINNED_COMMIT", made_up(40, "0123456789abcdef"), False),
        ("MAX_TOKENS", "4096", False),
        ("SEED", "20250101", False),
        ("MNEMONIC", "kiln clay ash", True),
        ("seedPhrase", "kiln clay ash", True),
        ("MNEMONIC", "mov", False),
        ("TOKEN_TTL", "30", False),
        ("KEY_PREFIX", '"user:"', False),
        ("SORT_KEY", '"name"', False),
        ("PASSWORD_MIN_LENGTH", "12", False),
        ("REQUIRE_PASSWORD", "True", False),
        ("AUTHOR", '"someone"', False),
        ("DATABASE_URL", "postgres://db:5432/shop", False),
    ],
)
def test_a_named_value_is_judged_alike_alone_and_in_its_line(name, value, expected):
    assert may_be_credential(name, value) == expected
    line = f"{name} = {value}" if value[0] == '"' else f'{name} = "{value}"'
    assert (masked(line) != line) == expected


@pytest.mark.parametrize(
    "text",
    [
        'IMAGE = "redis:alpine3" and SCHEME = "Basic authentication", with LAST_LOGIN = "never"',
        "The token is checked by `TokenStore::refresh`, and the password reset is secret.",
        "Fixed in 44a4347c0ffee5d1e2b3a4958677a0b1c2d3e4f5, of 0a6c5e29-9865-43a3-8048-a870f38d14e1.",
        "See crates/searcher/src/v2/Utf8StreamDecoderFactory.rs and MAX_AUTOMATIC_RETRIES_V2.",
        "**No secret leakage.** Pass `--token <tok>` or `apiKey: ${KEY}`; it renews the token (AC-3).",
        "MAX_TOKENS = 4096\nlet token = lexer.next_token();\nself.password = password\n",
        "struct Login {\n    password: String,\n    token: Option<Token>,\n}",
        'def login(password: str, key="name"):\n    secret = os.environ["APP_SECRET"]',
        'FIELDS = ["password", "email"]',
        'def check_password(given):\n    """Compare them."""\n    return hash(given, "sha256")',
        'add_argument("--password", "-p")\nadd_argument("--host", default="local")',
        "- name: DB_PASSWORD\n  valueFrom: vault\n- name: HOST\n  value: local",
        "mysql -u root -p shop && mkdir -p out && docker run -u 1000:1000 -p 80:80 app",
        "https://example.com:8080/@scope/name and postgres://app:${PASSWORD}@db",
        "`API_KEY` is now `SERVICE_TOKEN`, and `check_password` is now `verify_password`.",
        'CONFIG_KEYS = ["org"]; DATE_TOKENS = {"YY": "%y"}; typeof token === "string" || token == "--ref"',
        "`--token` supplies it, and `/threads/<threadKey>.md` holds the rest.",
        "# the password is required, the password is empty. Hash the password with sha256 or argon2id",
        "cat > token.py <<EOF\nLIMIT = 1\nEOF\nlet key = token<<SHIFT;\nnext();",
        "The password field is required. Log in with password authentication, or with the password only.",
        "Users with password hashes, username and password APIs, and the default password policy.",
        "Use it as the password to log in.",
        "Use zxcvbn for the password strength. Use bcrypt for the password.",
        "Use the password to decrypt it. The password is sent to the server. The password is `DB_PASSWORD`.",
        "Login: email / password. Log in with Google/GitHub. Login: Google / GitHub. Login / logout.",
        "login: src/auth/login.rs, credentials: read/write, login: POST /api/v2, sign in with sso/oauth2",
        "def connect(user: str, password: str):\n    login(user, password)",
        "The tokenizer `split_words` takes 4096 tokens.",
        "https://example.com/docs/2026/03/getting-started-with-queues",
    ],
)
def test_engineering_talk_is_kept(text):
    assert masked(text) == text


def test_a_diff_says_that_a_hidden_value_changed():
    old, new = (["API_KEYS = [", *['"k",'] * 5, f'"{key}",', "]"] for key in ("old one", "new one"))
    expected = [*[" [masked],"] * 3, "-[masked],", "+[masked, changed],", " ]"]
    assert masked_diff("keys.py", old, new) == expected
    hunk = [" PASSWORD = (", '-  "old one"', '+  "new one"', " )", ""]
    assert masked_hunk("a.py", hunk) == [hunk[0], "-  [masked]", "+  [masked, changed]", " )", ""]


@pytest.mark.parametrize(
    ("path", "line", "shown"),
    [
        ("app/.env.local", "MAIL=swordfish", "MAIL=[masked]"),
        ("secrets.yaml", "  mail: swordfish", "  mail: [masked]"),
        ("secrets.yaml", "mail:", "mail:"),
        ("db_password.txt", "c3dvcmRmaXNo==", "[masked]"),
        (".envrc", "export MAIL=swordfish", "export MAIL=[masked]"),
        ("secrets.prod.yaml", "mail: swordfish", "mail: [masked]"),
        ("deploy/secrets/mail", "swordfish", "[masked]"),
        ("src/secrets/mod.rs", "mod store;", "mod store;"),
        ("app.yaml", "  password: correct horse battery", "  password: [masked]"),
        ("app.ini", "password = 1st horse battery", "password = [masked]"),
        ("app.yaml", "  max_tokens: 4096 # or more", "  max_tokens: 4096 # or more"),
        (".env.example", "MAIL=yours", "MAIL=yours"),
        ("token.rs", "Comma,", "Comma,"),
    ],
)
def test_a_file_of_secrets_shows_no_value(path, line, shown):
    assert masked_diff(path, [], [line]) == [f"+{shown}"]
