import json

import pytest
from click.testing import CliRunner

from stilltrue.cli.main import stilltrue

FILES = {
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/main.rs": """\
mod cart;
mod money;
mod till;

fn main() {
    till::ring(&cart::Cart);
}
""",
    "src/money.rs": """\
//! Sums of money. They are never negative.
pub trait Priced {
    fn total(&self) -> u32;
}

pub fn round_down(cents: u32) -> u32 {
    if cents > 99 { round_down(cents - 100) } else { cents }
}
""",
    "src/cart.rs": """\
use crate::money::{round_down, Priced};

pub struct Cart;
pub struct Gift;

impl Priced for Cart {
    fn total(&self) -> u32 {
        round_down(1)
    }
}

impl Priced for Gift {
    fn total(&self) -> u32 { 0 }
}

#[cfg(test)]
mod checks {
    use crate::till::ring;

    fn rings() { ring(&super::Cart); }
}
""",
    "src/till.rs": """\
use crate::money::Priced;

pub fn ring(goods: &dyn Priced) -> u32 {
    goods.total()
}

pub fn guess() {
    elsewhere::fetch().total();
}

#[test]
fn rounds() { crate::money::round_down(1); }
""",
}


class Asker:
    """`stilltrue code` with no vault and no flags."""

    def run(self, *args, exit_code=0):
        result = CliRunner().invoke(
            stilltrue, ["code", *args], env={"STILLTRUE_DEBUG": "1"}, catch_exceptions=False
        )
        assert result.exit_code == exit_code, result.output
        return result

    def json(self, *args):
        return json.loads(self.run(*args, "--json").stdout)

    def names(self, key, *args):
        return [row["symbol"] or row["path"] for row in self.json(*args)[key]]


@pytest.fixture
def ask(world, monkeypatch):
    world.code.commit(FILES)
    monkeypatch.chdir(world.code.path / "src")
    return Asker()
