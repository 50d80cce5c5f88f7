import pytest

from tests.world import note


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("app.json", '{"orders": {"user_id": 3}}\n'),
        ("app.toml", "orders = { user_id = 3 }\n"),
        ("app.yaml", "orders:\n  user_id: 3\n"),
        ("schema.sql", "create table orders (id int, user_id int);\n"),
        ("schema.sql", "ALTER TABLE orders ADD COLUMN user_id int;\n"),
    ],
)
def test_a_key_or_a_column_is_mentioned_however_it_is_laid_out(world, path, text):
    world.code.commit({path: text}, day="2026-03-01")
    world.vault.commit({"A.md": note(project="code", body="See `orders.user_id`.\n")}, day="2026-03-02")
    [mention] = world.json("notes-for", f"code:{path}")["mentions"]
    assert mention["symbol"] == "orders.user_id"
