"""Models from a loopback server that imitates the model hub."""

import hashlib
import json
import os
import socket
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

import huggingface_hub
import pytest

import jmt
from jmt.errors import UserError
from jmt.features.pretrained import open_source

COMMIT = "1" * 40


class Hub(BaseHTTPRequestHandler):
    """Has one model, ``owner/tiny``."""

    def do_HEAD(self):
        body = self.server.pages.get(urlsplit(self.path).path)
        self.send_response(404 if body is None else 200)
        if body is None:
            self.send_header("X-Error-Code", "RepoNotFound")
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(body or b"").hexdigest())
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        return body or b""

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def python(model_folder, tmp_path_factory):
    """Run Python with the imitation as its hub. The hub's client reads its settings on import."""
    files = {path.name: path.read_bytes() for path in model_folder.iterdir()}
    files["onnx/copy.onnx"] = files["extra.py"] = b"print('not for jmt')"
    about = {"id": "owner/tiny", "sha": COMMIT, "siblings": [{"rfilename": each} for each in files]}
    tree = [
        {"type": "file", "path": name, "size": len(body), "oid": hashlib.sha1(body).hexdigest()}
        for name, body in files.items()
    ]
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.pages = {f"/owner/tiny/resolve/{COMMIT}/{name}": files[name] for name in files}
    server.pages["/api/models/owner/tiny/revision/main"] = json.dumps(about).encode()
    server.pages[f"/api/models/owner/tiny/tree/{COMMIT}"] = json.dumps(tree).encode()
    Thread(target=server.serve_forever, daemon=True).start()

    home = tmp_path_factory.mktemp("hub")
    environment = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
    environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": str(home)}
    environment |= {"HF_HUB_DISABLE_TELEMETRY": "1", "no_proxy": "127.0.0.1"}

    def python(*arguments, **variables):
        options = {"cwd": home, "env": environment | variables, "capture_output": True}
        return subprocess.run([sys.executable, *arguments], text=True, timeout=300, **options)

    python.home = home
    yield python
    server.shutdown()
    server.server_close()


def test_a_model_comes_from_the_hub_and_then_from_its_cache(python, model):
    expected = model("Dogs bark")[0].tags
    options = ("--model", "owner/tiny", "--text", "Dogs bark", "--output", "jsonl")
    result = python("-m", "jmt", "predict", *options)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["tags"] == expected
    assert list(python.home.rglob("model.json")) and not list(python.home.rglob("extra.py"))
    assert not list(python.home.rglob("copy.onnx"))

    script = "import jmt; print(jmt.load('owner/tiny')('Dogs bark')[0].tags)"
    assert python("-c", script, HF_HUB_OFFLINE="1").stdout == f"{expected}\n"
    with socket.create_server(("127.0.0.1", 0)) as silent:
        impatient = f"import jmt.features.hub as hub; hub._TIMEOUT_SECONDS = 0.2; {script}"
        address = f"http://127.0.0.1:{silent.getsockname()[1]}"
        assert python("-c", impatient, HF_ENDPOINT=address).stdout == f"{expected}\n"


def test_a_model_that_the_hub_lacks_is_refused(python):
    result = python("-m", "jmt", "predict", "--model", "owner/absent", "--text", "Hi")
    assert result.returncode == 2 and "Traceback" not in result.stderr
    assert result.stderr.splitlines()[-1].startswith("jmt: owner/absent is no folder")


PATHS = ["runs/englsh", "models/englsh", "./owner/name", "../name", "/absent/name", "a/b/c", "~/x"]


@pytest.fixture
def _no_hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("models").mkdir()
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *_, **__: pytest.fail("asked"))


@pytest.mark.usefixtures("_no_hub")
@pytest.mark.parametrize("name", [*PATHS, "englsh", Path("owner/name")])
def test_a_mistyped_model_folder_never_goes_to_the_hub(name):
    with pytest.raises(UserError, match="not a model folder"):
        jmt.load(name)


@pytest.mark.usefixtures("_no_hub")
@pytest.mark.parametrize("name", PATHS)
def test_a_mistyped_source_never_goes_to_the_hub(name):
    with pytest.raises(UserError, match=r"^key: .*no such folder"):
        open_source("key", name)
