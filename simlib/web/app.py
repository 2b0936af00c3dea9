"""The routes, and the guard in front of them."""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from simlib.inputs.errors import InputError
from simlib.parallel.progress import without_progress
from simlib.web.background_compiler import CompilingError
from simlib.web.request_errors import describe_invalid
from simlib.web.requests import (
    EntriesRequest,
    GameChoice,
    MovesRequest,
    NewTableRequest,
    SeatRequest,
)
from simlib.web.saved_tables import MissingTableError, StaleError
from simlib.web.session_manager import SessionManager

LARGEST_REQUEST = 100_000  # bytes
PAGE_HEADER = "x-simlib"  # another site's page cannot send this without asking, and is not let
_MOST_AT_ONCE = 4
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?")
_CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_ACTIONS: dict[str, type[BaseModel]] = {
    **dict.fromkeys(["state", "pick", "play", "advance", "undo", "deal", "delete"], MovesRequest),
    **dict.fromkeys(["hint", "judge", "review", "reckon", "record"], MovesRequest),
    "enter": EntriesRequest,
    "sit": SeatRequest,
}


def _refusal(status: int, reason: object) -> Response:
    return JSONResponse({"error": str(reason).encode(errors="replace").decode()}, status)


async def _guard(request: Request, inner: Callable[[Request], Awaitable[Response]]) -> Response:
    """Refuse other sites' requests. The host is checked too: a hostile name can lead here.

    The port may be any, since it may be forwarded. The origin must have the same one.
    """
    host = request.headers.get("host", "").lower()
    origin = request.headers.get("origin")
    if not _LOCAL_HOST.fullmatch(host) or origin not in (None, f"http://{host}"):
        response = _refusal(403, "this server answers only its own page")
    elif request.url.path.startswith("/api") and PAGE_HEADER not in request.headers:
        response = _refusal(403, f"a request needs the header {PAGE_HEADER}")
    else:
        response = await inner(request)
    response.headers.update(_HEADERS)
    return response


class _PageFiles(StaticFiles):
    """Static files with fixed content types, since a Windows registry can hold wrong ones."""

    def file_response(
        self,
        full_path: str | os.PathLike[str],
        stat_result: os.stat_result,
        scope: Scope,
        status_code: int = 200,
    ) -> Response:
        response = super().file_response(full_path, stat_result, scope, status_code)
        suffix = Path(full_path).suffix
        response.headers["Content-Type"] = _CONTENT_TYPES.get(suffix, "application/octet-stream")
        return response


async def _body(request: Request) -> bytes | None:
    """The request's body, or None if it is too large."""
    body = b""
    async for part in request.stream():
        if len(body := body + part) > LARGEST_REQUEST:
            return None
    return body


def application(sessions: SessionManager) -> Starlette:
    turns = asyncio.Semaphore(_MOST_AT_ONCE)

    def route(path: str, answer: Callable[..., Any], kind: type[BaseModel] | None = None) -> Route:
        async def endpoint(request: Request) -> Response:
            if (body := await _body(request)) is None:
                return _refusal(413, f"that is too large: the limit is {LARGEST_REQUEST:,} bytes")
            try:
                asked = kind.model_validate_json(body) if kind else body
                async with turns:
                    quiet = without_progress()(answer)
                    return JSONResponse(
                        await run_in_threadpool(quiet, *request.path_params.values(), asked)
                    )
            except CompilingError as error:
                return JSONResponse({"compiling": str(error)}, 202)
            except ValidationError as error:
                return _refusal(400, describe_invalid(error))
            except InputError as error:
                return _refusal(
                    {MissingTableError: 404, StaleError: 409}.get(type(error), 400), error
                )

        return Route(f"/api/{path}", endpoint, methods=["POST"])

    routes = [
        route("lobby", lambda body: sessions.lobby()),
        route("rules", sessions.rules, GameChoice),
        route("tables", sessions.new_table, NewTableRequest),
        route("records", sessions.open_record),
        *(
            route(f"tables/{{key}}/{name}", getattr(sessions, name), kind)
            for name, kind in _ACTIONS.items()
        ),
        Mount("/", _PageFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=_guard)])
