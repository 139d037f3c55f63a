import shutil
from contextlib import contextmanager
from uuid import uuid4

import pytest
from playwright.sync_api import expect, sync_playwright

from support.game import START, VILLAGE
from support.server import serving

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


class Studio:
    """A village of its own, in the browser and by the API."""

    def __init__(self, page, http):
        self.page, self.http, self.world = page, http, uuid4().hex
        self.call("PUT", "", seed=1, start=START)
        self.call("POST", "/npcs", npcs=VILLAGE)
        self.call("PUT", "/players/ann", name="Ann")

    def call(self, method, path, **body):
        response = self.http.request(method, f"/v1/worlds/{self.world}{path}", json=body or None)
        assert response.is_success, response.text
        return response.json()

    def event(self, kind, actor="ann", target="bram", **fields):
        event = {"id": uuid4().hex, "kind": kind, "actor": actor, "target": target} | fields
        self.call("POST", "/events", events=[event])

    def open(self, path):
        self.page.goto("about:blank")
        self.page.goto(f"/studio/#/{self.world}/{path}")
        return self.page

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def answer(self, confirm, **fields):
        dialog = self.page.get_by_role("dialog")
        for label, value in fields.items():
            dialog.get_by_label(label).first.fill(value)
        self.press(confirm, dialog)


@pytest.fixture
def studio(browsing, http):
    with browsing(str(http.base_url).rstrip("/")) as page:
        yield Studio(page, http)
