"""Who this visitor to a classroom is. A cookie tells, and holds nothing but a random token."""

import os
import secrets

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shortlist.workflows.runtime.hosting import JOIN_LINK_VARIABLE, TEACHER_KEY_VARIABLE, mode_for
from shortlist.workflows.runtime.visitors import Visitor, Visitors

COOKIE = "shortlist_visitor"
_COOKIE_SECONDS = 24 * 3600

VISITORS = Visitors()


def in_classroom() -> bool:
    return mode_for(st.get_option("server.address")) == "classroom"


def visitor(*, is_teacher: bool = False) -> Visitor:
    """A browser that refuses cookies is a new visitor after every reload."""
    if "visitor" not in st.session_state:
        cookie = st.context.cookies.get(COOKIE)
        st.session_state["visitor"] = cookie if isinstance(cookie, str) else VISITORS.new_token()
    return VISITORS.of(st.session_state["visitor"], is_teacher=is_teacher)


def is_teachers_key(key: str) -> bool:
    wanted = os.environ.get(TEACHER_KEY_VARIABLE, "")
    return bool(wanted) and secrets.compare_digest(key.encode(errors="replace"), wanted.encode())


def with_visitor_cookie(app: ASGIApp) -> ASGIApp:
    """Streamlit can read cookies but not set them, so this adds one to every page that it sends."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                request = HTTPConnection(scope)
                if "text/html" in request.headers.get("accept", ""):
                    token = request.cookies.get(COOKIE, "")
                    token = token if token.isascii() and token.isalnum() else VISITORS.new_token()
                    options = f"Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
                    options += "; Secure" * _is_behind_https(request)
                    headers.append("set-cookie", f"{COOKIE}={token}; {options}")
                    if known := VISITORS.if_present(token):
                        known.opened_a_link = request.headers.get("cache-control") != "max-age=0"
            await send(message)

        await app(scope, receive, send_with_cookie if in_classroom() else send)

    return serve


def _is_behind_https(request: HTTPConnection) -> bool:
    link = os.environ.get(JOIN_LINK_VARIABLE, "").lower()
    return link.startswith("https:") or "https" in (
        request.url.scheme,
        request.headers.get("x-forwarded-proto"),
    )
