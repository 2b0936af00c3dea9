"""What the server refuses. Every request goes to a server that the test has started."""

import json

import psutil
import pytest

from simlib.web.app import LARGEST_REQUEST
from tests import cli
from tests.web.kit import Server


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
        ("tables", b"{", 400, "Invalid JSON"),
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
    ran = cli.run(f"play --no-browser --port {server.port}")
    assert ran.code == 2 and f"cannot listen on port {server.port}" in ran.err
