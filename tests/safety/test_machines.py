"""Three machines. `STILLTRUE_SYNCS=2500 pytest -s` runs that many syncs with the driver, and without."""

import itertools
import os
import shutil
from collections import Counter

import pytest

from tests.conftest import THOROUGH
from tests.safety.machines import Machines
from tests.safety.prose_machines import ProseMachines

pytestmark = pytest.mark.long

SYNCS = int(os.environ.get("STILLTRUE_SYNCS") or (2500 if THOROUGH else 1))
FIRST_SEED = int(os.environ.get("STILLTRUE_SEED") or 0)
TURNS = 40 if SYNCS == 1 else 120


@pytest.mark.parametrize("kind", [Machines, ProseMachines], ids=["anchors", "prose"])
@pytest.mark.parametrize("driver", [False, True], ids=["plain", "driver"])
def test_nothing_is_accepted_unseen_or_lost_and_nothing_flaps(tmp_path, monkeypatch, driver, kind):
    totals, faults = Counter(), []
    for seed in itertools.count(FIRST_SEED):
        machines = kind(tmp_path / str(seed), seed, driver, monkeypatch)
        try:
            for _ in range(TURNS):
                machines.take_turn()
            machines.finish()
            shutil.rmtree(tmp_path / str(seed))
        except AssertionError as fault:
            faults.append(f"seed {seed}, after {', '.join(machines.log[-12:])}: {fault}")
            print(faults[-1].partition("## left")[0])
        totals += machines.counts
        print(f"driver {driver}, to seed {seed}: {dict(totals)}, {len(faults)} faults", flush=True)
        if totals["syncs"] >= SYNCS:
            break
    assert not faults
    assert kind is Machines or SYNCS < 200 or totals["fixes made"], "no ticked fix was ever made"
