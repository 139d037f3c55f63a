"""A page of another site, in a real browser."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from typer.testing import CliRunner

from support.postgresql import sql
from support.server import serving
from townsfolk.tools.cli import app

KEY = "a-key-for-a-browser-game"
CREATE = """async ([url, key]) => {
    const headers = {"Content-Type": "application/json", "Authorization": `Bearer ${key}`};
    return fetch(url, {method: "PUT", headers, body: "{}"}).then(answer => answer.status, () => "blocked");
}"""
LISTEN = """url => {
    window.heard = [];
    window.feed = new EventSource(url);
    window.breaks = 0;
    feed.onmessage = message => heard.push(JSON.parse(message.data).toward);
    feed.onerror = () => breaks++;
}"""


@pytest.fixture
def site(tmp_path):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def page(browser, site):
    with browser.new_page() as page:
        page.goto(site)
        yield page


def test_only_a_named_origin_may_call_and_it_can_read_a_refusal(tmp_path, http, site, page):
    assert page.evaluate(CREATE, [f"{http.base_url}/v1/worlds/w", KEY]) == "blocked"
    named = {"TOWNSFOLK_CORS_ORIGINS": f"https://game.example, {site}/", "TOWNSFOLK_API_KEY": KEY}
    with serving(tmp_path / "data", **named) as (_, opened):
        url = f"{opened.base_url}/v1/worlds/w"
        assert [page.evaluate(CREATE, [url, key]) for key in (KEY, "wrong")] == [200, 401]
        page.goto(site.replace("127.0.0.1", "localhost"))
        assert page.evaluate(CREATE, [url, KEY]) == "blocked"


def test_an_event_source_outlasts_a_takeover(tmp_path, postgres, site, page):
    database = postgres.url_for(tmp_path)
    shared = {"TOWNSFOLK_DATABASE": database, "TOWNSFOLK_LEASE_SECONDS": "4", "TOWNSFOLK_CORS_ORIGINS": site}

    def give(player):
        gift = {"id": player, "kind": "gift", "actor": player, "target": "bram"}
        return http.post("/v1/worlds/w/events", json={"events": [gift]}).is_success

    with serving(None, **shared) as (owner, first), serving(None, **shared) as (_, http):
        first.put("/v1/worlds/w", json={}).raise_for_status()
        first.put("/v1/worlds/w/npcs/bram", json={"name": "Bram"})
        assert give("early")
        page.evaluate(LISTEN, f"{http.base_url}/v1/worlds/w/outputs/stream?after=latest&type=bond")
        page.wait_for_function("feed.readyState == EventSource.OPEN")
        holder = sql(database, "SELECT holder FROM worlds")
        owner.kill()
        page.wait_for_function("breaks >= 2")
        while not give("late"):
            page.wait_for_timeout(100)
        page.wait_for_function("heard.length")
        assert page.evaluate("heard") == ["late"] and sql(database, "SELECT holder FROM worlds") != holder


@pytest.mark.parametrize(("origins", "cause"), [("*", "any site"), ("game.example", "An origin is a scheme")])
def test_an_unsafe_or_malformed_origin_is_refused_at_the_start(tmp_path, monkeypatch, origins, cause):
    monkeypatch.setattr("townsfolk.server.start_logging", lambda _: None)
    result = CliRunner().invoke(
        app, ["serve", "--data", str(tmp_path)], env={"TOWNSFOLK_CORS_ORIGINS": origins}
    )
    assert result.exit_code == 2 and cause in result.stderr
