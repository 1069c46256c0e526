"""What several modules read, and none changes."""

import pytest
from harness import SPACINGS, entrosim, write


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spacings")
    entrosim("run", write(SPACINGS, folder / "study.yaml"), "-o", folder / "study.h5")
    return folder / "study.h5"
