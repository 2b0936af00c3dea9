"""What the server refuses. Every request goes to a server that the test has started."""

import asyncio
import json
import mimetypes
from pathlib import Path

import psutil
import pytest

import simlib.web
from simlib.web.app import LARGEST_REQUEST, application
from tests import command_line
from tests.web.kit import Direct, Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as started:
        yield started


def post(server, path, order, **headers):
    body = order if isinstance(order, bytes) else json.dumps(order)
    response = server.send("POST", f"/api/{path}", body, **{"x_simlib": "1", **headers})
    return response.status, json.loads(response.content).get("error")


def test_it_listens_on_loopback_alone(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [tuple(one.laddr) for one in sockets if one.status == "LISTEN"] == [
        ("127.0.0.1", server.port)
    ]


def test_it_answers_only_its_own_page(server):
    own = server.address.rstrip("/")
    assert post(server, "lobby", {}, Origin=own) == (200, None)
    for headers in [
        {"Host": "other.invalid"},
        {"Origin": "http://other.invalid"},
        {"Origin": "null"},
    ]:
        assert post(server, "lobby", {}, **headers)[0] == 403
    assert server.send("POST", "/api/lobby").status == 403
    assert server.send("GET", "/", Host="other.invalid").status == 403
    assert "default-src 'self'" in server.send("GET", "/").headers["Content-Security-Policy"]


@pytest.mark.parametrize("name", ["localhost", "127.0.0.1", "[::1]"])
@pytest.mark.parametrize("port", [":9000", ":65535", ""])
def test_it_answers_through_a_forwarded_port(server, name, port):
    host = name + port
    assert server.send("GET", "/", Host=host).status == 200
    assert post(server, "lobby", {}, Host=host, Origin=f"http://{host}") == (200, None)
    for origin in [f"http://{name}:9001", server.address.rstrip("/"), "http://other.invalid"]:
        assert post(server, "lobby", {}, Host=host, Origin=origin)[0] == 403


@pytest.mark.parametrize(
    "host",
    [
        "other.invalid:9000",
        "localhost.other.invalid:9000",
        "127.0.0.1.other.invalid",
        "other.localhost:9000",
        "localhost:9000@other.invalid",
        "localhost:9000.other.invalid",
        "127a0b0c1:9000",
        "",
    ],
)
def test_a_name_that_only_looks_local_is_refused(server, host):
    assert post(server, "lobby", {}, Host=host)[0] == 403
    assert post(server, "lobby", {}, Host=host, Origin=f"http://{host}")[0] == 403


def content_type(app, path):
    """From the application itself, with no server."""
    sent = []

    async def send(message):
        sent.append(message)

    headers = [(b"host", b"localhost")]
    scope = {"type": "http", "method": "GET", "path": path, "query_string": b"", "headers": headers}
    asyncio.run(app(scope, asyncio.Event().wait, send))
    assert sent[0]["status"] == 200
    return dict(sent[0]["headers"])[b"content-type"].decode().partition(";")[0]


def test_content_types_do_not_depend_on_the_system(tmp_path, monkeypatch):
    types = {
        ".css": "text/css",
        ".js": "text/javascript",
        ".svg": "image/svg+xml",
        ".html": "text/html",
    }
    mimetypes.init()
    for suffix in types:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    app = application(Direct(tmp_path).room)
    static = Path(simlib.web.__file__).with_name("static")
    served = {
        (path.suffix, content_type(app, f"/{path.relative_to(static).as_posix()}"))
        for path in static.rglob("*.*")
        if path.suffix != ".ts"  # which the page does not load
    }
    assert served == set(types.items())
    assert content_type(app, "/") == "text/html"
    assert {mimetypes.guess_type(f"a{suffix}")[0] for suffix in types} == {"text/plain"}


def test_it_serves_only_the_pages_files(server):
    assert server.send("GET", "/js/main.js").status == 200
    assert server.send("GET", "/../app.py").status == 404


def test_a_large_request_is_refused(server):
    assert post(server, "records", b" " * (LARGEST_REQUEST + 1))[0] == 413


def test_nothing_sent_can_name_a_file(server, tmp_path):
    (tmp_path / "__init__.py").write_text("open(__file__ + '.ran', 'w')")
    (tmp_path / "bot.py").write_text("open(__file__ + '.ran', 'w')")
    folder, bot = tmp_path.as_posix(), f"{tmp_path.as_posix()}/bot.py:f"
    for path, order in [
        ("tables", {"game": folder}),
        ("rules", {"game": folder}),
        ("tables", {"game": "vodka", "opponent": bot}),
        ("tables", {"game": "vodka", "opponent": "search:rollouts=1000000"}),
        ("records", f'game = "{folder}"\nmoves = []'.encode()),
    ]:
        status, reason = post(server, path, order)
        assert status == 400 and reason
    assert not list(tmp_path.glob("*.ran"))


@pytest.mark.parametrize(
    ("path", "order", "status", "reason"),
    [
        ("tables", b"{", 400, "the request cannot be read"),
        (
            "tables",
            {"game": "cribbage", "kind": "real", "scores": {"scores": [50.5, 60]}},
            400,
            "each of the scores must be a whole number, not 50.5",
        ),
        ("tables", {}, 400, "“game” is missing"),
        ("tables", {"game": "vodka", "seat": -1}, 400, "“seat” must be at least 0, not -1"),
        ("tables", {"game": "vodka", "kind": "x"}, 400, "“kind” must be 'bots' or 'real'"),
        ("rules", {"game": "v" * 99}, 400, "“game” may have at most 60 characters"),
        ("rules", {"game": "vodka", "rules": 3}, 400, "“rules” cannot be 3"),
        ("tables", {"game": "vodka", "opponent": "expert", "seat": 5}, 400, "no seat 5"),
        ("tables", {"game": "vodka", "rules": {"pile": "many"}}, 400, "pile"),
        ("records", b'game = "vodka"\nhand = "2c"', 400, "it is a position"),
        ("tables/0123456789abcdef/state", {}, 404, "no such table"),
    ],
)
def test_bad_input_is_explained(server, path, order, status, reason):
    answer = post(server, path, order)
    assert answer[0] == status and reason in answer[1]


def test_a_port_in_use_is_named(server):
    ran = command_line.run(f"play --no-browser --port {server.port}")
    assert ran.code == 2 and f"cannot listen on port {server.port}" in ran.err
