from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of public tables and reference trees that may lie beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the public tables are not beside the checkout")
    return folder
