import random
import string

import pytest

from stilltrue.transcripts.masking import MASK, masked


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
        "The token is checked by `TokenStore::refresh`, and the password reset is secret.",
        "Fixed in 44a4347c0ffee5d1e2b3a4958677a0b1c2d3e4f5, of 0a6c5e29-9865-43a3-8048-a870f38d14e1.",
        "See crates/searcher/src/v2/Utf8StreamDecoderFactory.rs and MAX_AUTOMATIC_RETRIES_V2.",
        "**No secret leakage.** Pass `--token <tok>` or `apiKey: ${KEY}`; it renews the token (AC-3).",
        "The tokenizer `split_words` takes 4096 tokens.",
        "https://example.com/docs/2026/03/getting-started-with-queues",
    ],
)
def test_engineering_talk_is_kept(text):
    assert masked(text) == text
