"""A model over HTTP: a JSON API, the page that describes it, and a page to try it on."""

import errno
import ipaddress
import socket
import sys
from collections.abc import Collection, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import uvicorn
from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, Response

from jmt.corpus.sentence import Example
from jmt.corpus.writing import json_text, to_json
from jmt.errors import UserError
from jmt.inference import server_schema as schema
from jmt.inference.model import Model
from jmt.inference.plan import Plan
from jmt.inference.server_guards import HostCheck, SecurityHeaders, SizeLimit, refusal
from jmt.reports.pages import example_figure
from jmt.reports.templating import render

MAX_BYTES = 250_000

_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
_MISTAKES_SHOWN = 5
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": schema.Problem, "description": "The request is too large."},
    422: {"model": schema.Problem, "description": "The request holds a mistake."},
}


def serve(
    model: Model, host: str = "127.0.0.1", port: int = 8000, max_bytes: int = MAX_BYTES
) -> None:
    """Answer requests until interrupted. Port 0 takes any free port."""
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        is_local = ipaddress.ip_address(address).is_loopback
        hosts = {*_LOOPBACK_HOSTS, host.lower(), address} if is_local else None
        app = create_app(model, max_bytes, hosts)
        name = f"[{address}]" if ":" in address else address
        print(f"Serving at http://{name}:{port}/ (Ctrl-C stops)", file=sys.stderr, flush=True)
        uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none")).run([listener])


def create_app(
    model: Model, max_bytes: int = MAX_BYTES, hosts: Collection[str] | None = None
) -> FastAPI:
    """The ASGI application.

    Args:
        max_bytes: The most that a request's body and query may hold.
        hosts: The names that a Host header may give, in lower case. By default, any.
    """
    app = FastAPI(
        title="jmt",
        version=version("joint-many-task"),
        description="Requests and answers are JSON, sent as application/json in UTF-8.",
        docs_url=None,
        redoc_url=None,
        exception_handlers={UserError: _refuse_input, RequestValidationError: _refuse_body},
    )
    app.include_router(_api(model))
    app.include_router(_pages(model), include_in_schema=False)
    app.add_middleware(SizeLimit, max_bytes=max_bytes)
    if hosts is not None:
        app.add_middleware(HostCheck, hosts=hosts)
    app.add_middleware(SecurityHeaders)
    return app


def _api(model: Model) -> APIRouter:
    """Routes that call the model are not ``async``, so that they run in worker threads.

    They write their own JSON, as ``jmt predict`` does. Their response models only describe it.
    """
    router = APIRouter()

    @router.post("/annotate", response_model=schema.Annotations, responses=_REFUSALS)
    def annotate(request: schema.AnnotateRequest) -> Response:
        """Annotate raw text, or sentences that are already split into words."""
        _check_words_suffice(model.plan(request.tasks, request.vectors, of_pairs=False))
        sentences = (
            model.annotate(request.sentences or [], request.tasks, request.vectors)
            if request.text is None
            else model(request.text, request.tasks, request.vectors)
        )
        return _answer({"sentences": [to_json(sentence) for sentence in sentences]})

    @router.post("/compare", response_model=schema.Pair, responses=_REFUSALS)
    def compare(request: schema.CompareRequest) -> Response:
        """Say how two sentences relate, and annotate each."""
        _check_words_suffice(model.plan(request.tasks, request.vectors, of_pairs=True))
        pair = model.compare(request.first, request.second, request.tasks, request.vectors)
        return _answer(to_json(pair))

    @router.get("/health")
    async def health() -> schema.Health:
        """Check that the server is up, and list the model's tasks."""
        return schema.Health(status="ok", tasks=model.tasks, pair_tasks=model.pair_tasks)

    return router


def _answer(values: Mapping[str, Any]) -> Response:
    return Response(json_text(values), media_type="application/json")


def _check_words_suffice(plan: Plan) -> None:
    if plan.needy:
        names = ", ".join(task.name for task in plan.needy)
        raise UserError(
            f"tasks: {names} must be given features or heads, and the server takes only words; "
            "ask for other tasks"
        )


def _pages(model: Model) -> APIRouter:
    router = APIRouter()

    @router.get("/")
    def form(first: str = "", second: str = "") -> HTMLResponse:
        try:
            examples, error = _analyse(model, first, second), ""
        except UserError as mistake:
            examples, error = [], str(mistake)
        page = render(
            "server_form.html",
            tasks=model.tasks,
            takes_pairs=bool(model.pair_tasks),
            first=first,
            second=second,
            error=error,
            figures=[example_figure(example) for example in examples],
        )
        return HTMLResponse(page, 422 if error else 200)

    @router.get("/docs")
    def docs(request: Request) -> HTMLResponse:
        return HTMLResponse(render("server_api.html", api=request.app.openapi()))

    return router


def _analyse(model: Model, first: str, second: str) -> Sequence[Example]:
    match [text for text in (first, second) if text.strip()]:
        case []:
            return []
        case [text]:
            return model(text)
    return [model.compare(first, second)]


async def _refuse_input(request: Request, error: UserError) -> Response:
    return refusal(422, str(error))


async def _refuse_body(request: Request, error: RequestValidationError) -> Response:
    """Name the mistakes without echoing the input, which JSON may be unable to hold."""
    if isinstance(error.body, bytes):
        return refusal(422, "send JSON, with the header Content-Type: application/json")
    return refusal(422, "; ".join(map(_describe, error.errors()[:_MISTAKES_SHOWN])))


def _describe(mistake: Mapping[str, Any]) -> str:
    place = ".".join(map(str, mistake["loc"][1:])) or "body"
    cause = mistake.get("ctx", {}).get("error", mistake["msg"])
    if mistake["type"] == "json_invalid":
        return f"invalid JSON at character {place}: {cause}"
    return f"{place}: {cause}"


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise UserError(f"port {port}: expected a number from 0 to 65535")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(f"port {port} is in use on {host}; choose another") from None
        raise UserError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    # Connections inherit this. Without it, each answer waits for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
