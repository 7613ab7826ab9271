"""Who gets into the web server, tried against one on loopback."""

import contextlib
import http.client
import json
from urllib.parse import urlsplit

import pytest
from lobbies import PATIENCE, eventually
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from playfield.core.errors import InputError
from playfield.web import server as web_server
from playfield.web.access import Place
from playfield.web.messages import MAX_INPUT, Gone, Hello, Seen
from playfield.web.server import Session, WebServer

HELLO = Hello(tab="a").encode()


class Site(Session):
    def __init__(self, server):
        self.server, self.heard = server, []
        self.path = urlsplit(server.add(self.find)).path
        self.own = f"127.0.0.1:{server.port}"

    async def find(self, hello):
        return self

    def deliver(self, message):
        self.heard.append(message)

    def get(self, path, **headers):
        with contextlib.closing(http.client.HTTPConnection(self.own, timeout=PATIENCE)) as wire:
            wire.request("GET", path, headers=headers)
            response = wire.getresponse()
            response.body = response.read()
        return response

    def socket(self, path=None, **options):
        options = {"origin": f"http://{self.own}", "proxy": None, **options}
        return connect(f"ws://{self.own}{path or self.path}socket", **options)


@pytest.fixture
def site():
    with contextlib.closing(WebServer(Place(port=0))) as server:
        yield Site(server)


def refusal(socket):
    return json.loads(socket.recv(PATIENCE)[1:])["reason"]


def test_it_listens_on_loopback_unless_told_otherwise(monkeypatch):
    monkeypatch.delenv("PLAYFIELD_WEB_BIND", raising=False)
    with Place.chosen(0).listen() as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_the_link_gives_the_page_and_keeps_it_to_itself(site):
    page = site.get(site.path)
    assert page.status == 200 and b"<canvas" in page.body
    assert page.headers["Referrer-Policy"] == "no-referrer"
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert site.get(f"{site.path}main.js").headers["Content-Type"].startswith("text/javascript")
    assert site.get(site.path.upper().rstrip("/")).headers["Location"] == site.path[1:]


@pytest.mark.parametrize(
    "path",
    [
        *("/", "/index.html", "/main.js", "//", "/{wrong}/", "/{short}/", "/%C3%A9/", "/?{secret}"),
        *("/{secret}/../server.py", "/{secret}/%2e%2e/server.py", "/{secret}//etc/passwd"),
    ],
)
def test_nothing_else_is_served(site, path):
    secret = site.path.strip("/")
    response = site.get(path.format(secret=secret, wrong="a" * 16, short=secret[:-1]))
    assert response.status == 404 and secret.encode() not in response.body


def test_a_socket_needs_the_secret(site):
    with pytest.raises(InvalidStatus, match="404"), site.socket(f"/{'a' * 16}/"):
        pass


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *[(it, 200) for it in ("localhost:9999", "[::1]:80", "192.168.0.7:8642")],
        *[(it, 403) for it in ("evil.example", "localhost.evil.example:80", "", "[")],
    ],
)
def test_any_forwarded_port_works_but_no_strangers_name(site, host, status):
    assert site.get(site.path, Host=host).status == status


@pytest.mark.parametrize("origin", [None, "null", "http://evil.example", "http://127.0.0.1:1"])
def test_no_other_page_opens_the_socket(site, origin):
    with pytest.raises(InvalidStatus, match="403"), site.socket(origin=origin):
        pass
    assert site.heard == []


def test_a_proxy_in_front_is_named_by_its_url():
    place = Place(port=0, address="https://hub.example/me/proxy/{port}/")
    with contextlib.closing(WebServer(place)) as server:
        site = Site(server)
        prefix = f"/me/proxy/{server.port}"
        assert site.path.startswith(prefix)
        with site.socket(site.path.removeprefix(prefix), origin="https://hub.example") as socket:
            socket.send(HELLO)
            eventually(lambda: site.heard)


@pytest.mark.parametrize("address", ["ftp://x", "http://", "a b", "http://[x"])
def test_a_bad_address_is_refused(address):
    with pytest.raises(InputError):
        WebServer(Place(port=0, address=address))


@pytest.mark.parametrize(
    "text",
    [
        *("[", "[]", '{"type":"open","file":"x"}', '{"type":"gone"}', HELLO, b"binary"),
        '{"type":"pointer","action":"move","x":1e9}',
        '{"type":"pointer","action":"move","dx":NaN}',
        json.dumps({"type": "text", "text": "x" * 1000}),
    ],
)
def test_a_bad_message_ends_the_connection_and_reaches_no_window(site, text):
    with site.socket() as socket:
        socket.send(HELLO)
        socket.send(text)
        assert refusal(socket) == "malformed"
    eventually(lambda: len(site.heard) == 2)
    assert [type(it) for it in site.heard] == [Hello, Gone]


def test_an_oversized_message_ends_the_connection(site):
    with site.socket() as socket, pytest.raises(ConnectionClosed, match="1009"):
        socket.send(" " * (MAX_INPUT + 1))
        socket.recv(PATIENCE)


def test_a_flood_ends_the_connection(site, monkeypatch):
    monkeypatch.setattr(web_server.Tab, "message_rate", 0)
    with site.socket() as socket:
        for text in [HELLO, *[Seen().encode()] * (web_server.Tab.message_burst + 1)]:
            socket.send(text)
        assert refusal(socket) == "too-frequent"
    assert site.heard.count(Seen()) == web_server.Tab.message_burst


def test_a_second_tab_takes_over(site):
    with site.socket() as first, site.socket() as second:
        first.send(HELLO)
        eventually(lambda: site.heard)
        second.send(HELLO)
        assert refusal(first) == "replaced"


def test_a_page_that_never_reads_is_dropped(site, monkeypatch):
    monkeypatch.setattr(web_server, "MOST_UNREAD", 1 << 16)
    with site.socket(max_queue=1, close_timeout=0) as socket:
        socket.send(HELLO)
        eventually(lambda: site.heard)
        eventually(lambda: site.server.call_soon(site.post, bytes(1 << 20)) or not site.tab)
