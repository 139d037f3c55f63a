import pytest

from support.endpoint import fake_endpoint


@pytest.fixture
def endpoint():
    with fake_endpoint() as endpoint:
        yield endpoint
