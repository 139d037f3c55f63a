import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from support.server import serving
from support.studio import Studio, origin_of

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium")
    if path is None:
        pytest.skip("it needs Chromium, which .ci/run installs")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as (_, http):
        yield http


@pytest.fixture
def browsing(browser):
    @contextmanager
    def browsing(origin, locale="en-GB"):
        """A page that must raise no error, break no security policy and load nothing from elsewhere."""
        page, faults = browser.new_page(locale=locale, base_url=origin), []
        page.on("pageerror", lambda error: "Refusal" in error.stack or faults.append(error.stack))
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: origin in sent.url or faults.append(sent.url))
        yield page
        page.close()
        assert faults == []

    return browsing


@pytest.fixture
def studio(browsing, http):
    with browsing(origin_of(http)) as page:
        yield Studio(page, http)
