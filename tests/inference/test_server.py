import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from queue import Queue

import httpx
import pytest
import uvicorn
from fastapi.testclient import TestClient

from jmt.corpus.sentence import MAX_WORDS
from jmt.corpus.writing import to_json
from jmt.errors import UserError
from jmt.inference import server_schema
from jmt.inference.server import create_app, serve

MAX_BYTES = 20_000
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def url(model):
    """The address of a real server on a free loopback port."""
    started = Queue()
    run = uvicorn.Server.run

    def announce_and_run(server, sockets):
        started.put((server, sockets[0].getsockname()[1]))
        run(server, sockets)

    thread = threading.Thread(target=serve, args=(model, "127.0.0.1", 0, MAX_BYTES), daemon=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(uvicorn.Server, "run", announce_and_run)
        thread.start()
        server, port = started.get(timeout=60)
    yield f"http://127.0.0.1:{port}"
    server.should_exit = True
    thread.join()


@pytest.fixture(scope="module")
def client(url):
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def page(browser, url):
    """A page that must log no error, such as a blocked style, and load from no other host."""
    page = browser.new_page(base_url=url)
    errors, requests = [], []
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    yield page
    page.close()
    assert errors == []
    assert all(request.startswith(url) for request in requests)


def submit(page, *sentences):
    page.goto("/")
    for number, sentence in enumerate(sentences):
        page.get_by_role("textbox").nth(number).fill(sentence)
    page.get_by_role("button").click()
    page.wait_for_url("**/?first=*")


def test_health_lists_the_tasks(client, model):
    expected = {"status": "ok", "tasks": model.tasks, "pair_tasks": model.pair_tasks}
    assert client.get("/health").json() == expected


@pytest.mark.parametrize("text", [" Dogs bark.  Cats don't.\n", "", "日本語 \x00 🙂"])
def test_text_gets_the_models_answer(client, model, text):
    answer = client.post("/annotate", json={"text": text, "vectors": True}).json()
    assert answer == {"sentences": [to_json(sentence) for sentence in model(text, vectors=True)]}


def test_split_words_get_one_answer_each_for_the_chosen_tasks(client):
    sentences = [["New York", "sleeps"], [], ["No"]]
    answer = client.post("/annotate", json={"sentences": sentences, "tasks": ["pos"]}).json()
    assert [sentence["words"] for sentence in answer["sentences"]] == sentences
    assert list(answer["sentences"][0]["tags"]) == ["pos"]
    assert "heads" not in answer["sentences"][0]


@pytest.mark.parametrize("second", ["An animal is loud", ""])
def test_a_pair_gets_the_models_answer(client, model, second):
    answer = client.post("/compare", json={"first": "A dog barks", "second": second}).json()
    assert answer == to_json(model.compare("A dog barks", second))


def test_concurrent_clients_get_their_own_answers(client):
    def annotate(number):
        return client.post(
            "/annotate", json={"text": f"{number} dogs bark" + " on" * number}
        ).json()

    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(annotate, range(24)))
    assert together == [annotate(number) for number in range(24)]
    assert [answer["sentences"][0]["words"][0] for answer in together] == [*map(str, range(24))]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "body: Field required"),
        (b'{"text": ', "invalid JSON at character"),
        (b"{}", "either text or sentences"),
        (b'{"text": "a", "sentences": []}', "either text or sentences"),
        (b'{"text": NaN}', "text: Input should be a valid string"),
        (b'{"sentences": ["Not split"]}', "sentences.0: Input should be a valid list"),
        (b'{"txet": "a"}', "txet: Extra inputs"),
        (rb'{"text": "a\ud800"}', "text: half of a surrogate pair at character 2"),
        (rb'{"sentences": [["\udc00"]]}', "sentences.0.0: half of a surrogate pair"),
        (rb'{"text": "a", "tasks": ["\ud800"]}', "tasks.0: half of a surrogate pair"),
        (b'{"text": "a", "tasks": ["rhyme"]}', "rhyme"),
        (b'{"text": "a", "tasks": ["entailment"]}', "pair"),
        pytest.param(b'{"sentences": [[' + b'"a",' * MAX_WORDS + b'"a"]]}', "2,000", id="long"),
    ],
)
def test_a_mistake_is_named(client, body, cause):
    answer = client.post("/annotate", content=body, headers=JSON)
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [b'{"text": "\xff"}', rb'{"\ud800": 1}', b"[" * 15_000, b"9" * 15_000, b"null"],
    ids=["not UTF-8", "surrogate key", "deep", "huge number", "null"],
)
def test_an_unreadable_body_is_the_clients_fault(client, body):
    answer = client.post("/annotate", content=body, headers=JSON)
    assert answer.status_code in (400, 422)
    assert isinstance(answer.json()["detail"], str)


def test_a_form_body_is_told_about_the_content_type(client):
    assert "Content-Type" in client.post("/annotate", data={"text": "a"}).json()["detail"]


@pytest.mark.parametrize(("excess", "status"), [(0, 200), (1, 413)])
def test_the_size_limit_is_exact_with_or_without_a_length(client, excess, status):
    body = b'{"text": "a"}'.ljust(MAX_BYTES + excess)
    for content in (body, iter([body[:5], body[5:]])):
        assert client.post("/annotate", content=content, headers=JSON).status_code == status


@pytest.mark.parametrize(
    ("header", "start"),
    [
        (("Content-Length", "1000000000"), b""),
        (("Transfer-Encoding", "chunked"), b"fffff\r\n" + b" " * (MAX_BYTES + 1)),
    ],
    ids=["declared", "chunked"],
)
def test_a_large_body_is_refused_before_it_ends(url, header, start):
    connection = HTTPConnection(url.removeprefix("http://"), timeout=60)
    connection.putrequest("POST", "/annotate")
    connection.putheader(*header)
    connection.endheaders(start)
    assert connection.getresponse().status == 413
    connection.close()


def test_the_size_limit_covers_the_form(client):
    assert client.get("/", params={"first": "a" * MAX_BYTES}).status_code == 413


@pytest.mark.parametrize(
    ("host", "status"),
    [("LocalHost:1", 200), ("[::1]:80", 200), ("example.test", 400), ("localhost.test", 400)],
)
def test_a_loopback_server_refuses_foreign_host_headers(client, host, status):
    assert client.get("/health", headers={"Host": host}).status_code == status


def test_an_application_takes_any_host_unless_told_otherwise(model):
    assert TestClient(create_app(model)).get("/health").status_code == 200


@pytest.mark.parametrize("path", ["/", "/docs", "/health", "/missing"])
def test_every_answer_forbids_scripts_and_other_hosts(client, path):
    policy = client.get(path).headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none';")
    assert "unsafe" not in policy
    assert "script-src" not in policy


def test_the_schemas_examples_are_answered(client):
    api = client.get("/openapi.json").json()
    assert list(api["paths"]) == ["/annotate", "/compare", "/health"]
    for path, name in (("/annotate", "AnnotateRequest"), ("/compare", "CompareRequest")):
        for example in api["components"]["schemas"][name]["examples"]:
            assert client.post(path, json=example).status_code == 200


def test_the_schema_names_every_key(client):
    schemas = client.get("/openapi.json").json()["components"]["schemas"]
    pair = client.post("/compare", json={"first": " A b ", "second": "C", "vectors": True}).json()
    assert server_schema.Pair.model_validate(pair).model_dump(exclude_unset=True) == pair
    assert pair.keys() <= schemas["Pair"]["properties"].keys()
    assert pair["first"].keys() <= schemas["Sentence"]["properties"].keys()


def test_an_unusable_port_is_a_users_mistake(model):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UserError, match="in use"):
        serve(model, port=taken.getsockname()[1])
    with pytest.raises(UserError, match="65535"):
        serve(model, port=70_000)


def test_the_form_shows_a_mistake_in_place(client):
    answer = client.get("/", params={"first": "a " * (MAX_WORDS + 1), "second": "b"})
    assert answer.status_code == 422
    assert 'role="alert"' in answer.text


def test_typing_a_sentence_draws_it(page):
    submit(page, "Old dogs bark")
    assert page.locator(".jmt-word text").all_text_contents() == ["Old", "dogs", "bark"]
    assert page.locator(".jmt-arc").count() == 3


def test_typing_two_sentences_compares_them(page, model):
    submit(page, "A dog barks", "An animal is loud")
    pair = model.compare("A dog barks", "An animal is loud")
    expected = [f"{pair.scores['relatedness']:.2f}", pair.labels["entailment"]]
    assert page.locator(".jmt-answer").all_text_contents() == expected


def test_typed_markup_stays_text(page):
    text = '"><script>&amp;</script>'
    submit(page, text)
    assert "".join(page.locator(".jmt-word text").all_text_contents()) == text
    assert page.get_by_role("textbox").first.input_value() == text
    assert page.locator("script").count() == 0


def test_a_long_sentence_scrolls_within_the_page(page):
    submit(page, "the dog barks and " * 15)
    overflows = "element => element.scrollWidth > element.clientWidth"
    assert page.locator(".jmt-part").first.evaluate(overflows)
    assert not page.locator("html").evaluate(overflows)


def test_the_api_page_describes_each_route(page):
    page.goto("/docs")
    headings = page.locator("h2 code").all_text_contents()
    assert headings == ["POST /annotate", "POST /compare", "GET /health"]
