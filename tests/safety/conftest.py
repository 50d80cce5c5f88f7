import pytest

from tests.safety.jobs import COMMANDS, Job
from tests.world import World


@pytest.fixture(scope="session")
def jobs():
    """Built on first use, as building one needs a test's HOME. Tests work on copies."""
    return {}


@pytest.fixture(params=COMMANDS)
def job(request, jobs, tmp_path_factory):
    if request.param not in jobs:
        jobs[request.param] = Job(World(tmp_path_factory.mktemp("job")), request.param)
    return jobs[request.param]
