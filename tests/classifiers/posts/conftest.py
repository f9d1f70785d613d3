import pytest

from classifiers.posts.encoders import ENCODERS
from classifiers.posts.windows import Splitter


@pytest.fixture(scope="session", params=ENCODERS)
def splitter(request):
    return Splitter(ENCODERS[request.param].file("tokenizer.json"))
