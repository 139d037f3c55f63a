"""The studio, as a test drives it."""

import json
from importlib.resources import files
from itertools import count
from uuid import uuid4

from support.game import START, VILLAGE

STATIC = files("townsfolk.world.studio") / "static"


class Studio:
    """A village of its own, in the browser and by the API."""

    def __init__(self, page, http, language="en"):
        self.words = json.loads((STATIC / f"words/{language}.json").read_text("utf-8"))
        self.page, self.http, self.world = page, http, uuid4().hex
        self._numbers = count()
        self.call("PUT", "", seed=1, start=START, language=language)
        self.call("POST", "/npcs", npcs=VILLAGE)
        self.call("PUT", "/players/ann", name="Ann")

    def call(self, method, path, **body):
        response = self.http.request(method, f"/v1/worlds/{self.world}{path}", json=body or None)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def event(self, kind, actor="ann", target="bram", **fields):
        # Who is told of it is drawn from its id.
        event = {
            "id": f"event-{next(self._numbers)}",
            "kind": kind,
            "actor": actor,
            "target": target,
        } | fields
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

    def t(self, key, **values):
        group, name = key.split(".")
        return self.words[group][name].format(**values)

    def card(self, title):
        return self.page.get_by_role("region", name=title)

    def say(self, text):
        self.page.locator(".talk > form input").fill(text)
        self.page.keyboard.press("Enter")

    def tab(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()

    def fill(self, **fields):
        """The last of each that is showing."""
        for label, value in fields.items():
            self.page.get_by_label(label).locator("visible=true").last.fill(value)


def origin_of(http):
    return str(http.base_url).rstrip("/")
