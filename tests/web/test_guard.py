import socket

import pytest

from pipeline.web.guard import Limits
from tests.web.servers import RIVERS, book_names, serving, upload


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("page"), limits=Limits(5_000, 1_000)) as client:
        yield client


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "site.example"}, 403),
        ({"Host": "localhost.example", "Origin": "http://localhost.example"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Origin": "https://site.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:3000"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, 403),
    ],
)
def test_only_the_page_and_local_programs_are_served(client, headers, status):
    assert client.get("/api/textbooks", headers=headers).status_code == status


def test_a_link_leads_to_the_page_which_cannot_be_framed(client):
    page = client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"})
    assert page.status_code == 200
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]


def test_a_shared_server_takes_addresses_and_its_own_name(tmp_path):
    with serving(tmp_path, host="0.0.0.0") as client:
        client.headers["Authorization"] = f"Bearer {client.token}"
        hosts = ("192.0.2.1:8000", socket.gethostname(), "site.example")
        statuses = [client.get("/", headers={"Host": host}).status_code for host in hosts]
    assert statuses == [200, 200, 403]


def test_a_shared_server_needs_its_token_for_everything(tmp_path):
    with serving(tmp_path, host="0.0.0.0") as client:
        for path in ("/", "/api/textbooks", "/api/work", "/static/main.js", "/openapi.json"):
            for token in ("", client.token[:-1], "錯"):
                assert client.get(path, params={"token": token}).status_code == 403
        assert upload(client, {"河川.txt": RIVERS}).status_code == 403
        assert "完整網址" in client.get("/").text
        assert client.get("/api/textbooks", params={"token": client.token}).status_code == 200

        entry = client.get("/", params={"token": client.token})
        assert (entry.status_code, entry.headers["Location"]) == (303, "/")
        assert "HttpOnly" in entry.headers["Set-Cookie"]
        assert book_names(client) == []
    with serving(tmp_path, host="0.0.0.0") as again:
        assert again.token != client.token


def test_each_route_has_its_limit(client):
    assert upload(client, {"大.txt": RIVERS * 100}).status_code == 413
    response = client.post("/api/exams", files={"exam": ("大.txt", b"x" * 2_000)})
    assert (response.status_code, book_names(client)) == (413, [])
    assert "limit of 0.001 MB" in response.json()["error"]


def test_a_body_of_no_declared_length_is_refused_before_it_ends(client):
    part = b'--b\r\nContent-Disposition: form-data; name="files"; filename="a.txt"\r\n\r\n'
    part += b"x" * 6_000
    with socket.create_connection((client.base_url.host, client.base_url.port), 60) as connection:
        connection.sendall(
            b"POST /api/textbooks HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n"
            b"Content-Type: multipart/form-data; boundary=b\r\n\r\n%x\r\n%s\r\n" % (len(part), part)
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
