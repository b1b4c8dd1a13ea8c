from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def gym():
    return Path(__file__).parents[2] / "examples" / "gym_members.xlsx"
