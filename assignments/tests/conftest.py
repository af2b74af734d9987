import pytest

from assignments.tools import handouts


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assignments")
    handouts.build(folder, handouts.names(), verify=False)
    return folder
