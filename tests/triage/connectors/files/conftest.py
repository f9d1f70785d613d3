from functools import partial

import pytest

from tests.files import Read


@pytest.fixture
def read(tmp_path):
    return partial(Read, tmp_path)
