import gzip
import hashlib
import io
import socket
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from clfzoo.datasets.card import File, cards
from clfzoo.datasets.finding import paths_of, table_of
from clfzoo.errors import InputError

TABLE = b"x,class\n" + b"1,yes\n2,no\n" * 20_000
SHA256 = hashlib.sha256(TABLE).hexdigest()


def zipped(name):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("notes.txt", "another file")
        archive.writestr(name, TABLE)
    return content.getvalue()


BODIES = {
    "/table.csv": TABLE,
    "/cut.csv": TABLE,
    "/changed.csv": TABLE + b"3,no\n",
    "/table.zip": zipped("inner.csv"),
    "/other.zip": zipped("other.csv"),
    "/login": b"<html>Sign in</html>",
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = BODIES.get(self.path, b"")
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if self.path == "/cut.csv" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked = []
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def card_at(port, path, member=None):
    file = File("toy/table.csv", SHA256, f"http://127.0.0.1:{port}{path}", member)
    return cards()["sylhet"]._replace(name="toy", files=(file,))


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(("path", "member"), [("/table.csv", None), ("/table.zip", "inner.csv")])
def test_a_file_is_downloaded_once(server, cache, capsys, path, member):
    card = card_at(server.server_port, path, member)
    assert paths_of(card) == paths_of(card) == [cache / "toy/table.csv"]
    assert (cache / "toy/table.csv").read_bytes() == TABLE
    assert server.asked == [path]
    printed = capsys.readouterr()
    assert (printed.out, printed.err) == ("", f"Downloading {card.files[0].url}\n")


def test_a_terminal_shows_the_bytes_so_far(server, capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    paths_of(card_at(server.server_port, "/table.csv"))
    assert f"/{len(TABLE) / 1000:.1f} kB" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("path", "member", "cause"),
    [
        ("/cut.csv", None, "the connection was cut"),
        ("/changed.csv", None, "its checksum differs"),
        ("/gone.csv", None, "the server answered 404"),
        ("/other.zip", "inner.csv", "no archive that holds inner.csv"),
        ("/login", "inner.csv", "no archive that holds inner.csv"),
    ],
)
def test_a_failed_download_says_why_and_leaves_nothing(server, cache, path, member, cause):
    with pytest.raises(InputError, match=f"{cause}.*save as toy/table.csv.*CLFZOO_DATA"):
        paths_of(card_at(server.server_port, path, member))
    assert not [left for left in cache.rglob("*") if left.is_file()]


def test_a_server_that_is_down(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as deaf, pytest.raises(InputError, match="cannot be reached"):
        deaf.bind(("127.0.0.1", 0))
        paths_of(card_at(deaf.getsockname()[1], "/table.csv"))


def test_a_cache_that_cannot_be_written(server, cache):
    put(cache, b"a file where the folder should be")
    with pytest.raises(InputError, match="cannot be written to"):
        paths_of(card_at(server.server_port, "/table.csv"))


def test_a_damaged_cache_is_fetched_again(server, cache):
    put(cache / "toy/table.csv", TABLE[:100])
    [path] = paths_of(card_at(server.server_port, "/table.csv"))
    assert path.read_bytes() == TABLE


@pytest.mark.parametrize(("suffix", "packed"), [("", bytes), (".gz", gzip.compress)])
def test_the_users_folder_comes_first(server, cache, own_folder, suffix, packed):
    put(cache / "toy/table.csv", TABLE)
    own = put(own_folder / f"toy/table.csv{suffix}", packed(TABLE))
    assert paths_of(card_at(server.server_port, "/table.csv")) == [own]
    assert server.asked == []


@pytest.mark.parametrize(
    ("name", "content"), [("table.csv", TABLE[:99]), ("table.csv.gz", gzip.compress(TABLE)[:99])]
)
def test_a_changed_file_of_the_users_is_refused_and_left_alone(server, own_folder, name, content):
    own = put(own_folder / "toy" / name, content)
    with pytest.raises(InputError, match="checksum differs"):
        paths_of(card_at(server.server_port, "/table.csv"))
    assert own.read_bytes() == content


def test_a_mistyped_folder_starts_no_download(server, own_folder):
    own_folder.rmdir()
    with pytest.raises(InputError, match="no folder"):
        paths_of(card_at(server.server_port, "/table.csv"))
    assert server.asked == []


def test_a_login_is_explained(own_folder):
    with pytest.raises(InputError, match="needs a login") as raised:
        table_of("mimic-iii")
    for part in ("physionet.org/content/mimiciii/1.4", "mimic-iii/PATIENTS.csv", str(own_folder)):
        assert part in str(raised.value)


@pytest.mark.parametrize("asked", [("pima", "2"), ("openml",)])
def test_only_openml_takes_a_colon(asked):
    with pytest.raises(InputError, match="Write this dataset's name as"):
        table_of(*asked)
