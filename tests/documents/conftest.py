from pathlib import Path

import pytest

from tests.documents.support import FILES


@pytest.fixture(autouse=True)
def _documents(_own_folder):
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
