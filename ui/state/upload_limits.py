"""How much of the host's memory a classroom's uploads may take, whether or not they are used.

Streamlit holds each upload until its session is collected, and no page hears of one in a form. So
they are counted as they arrive.
"""

import gc
import re
from collections import Counter

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import runtime

from shortlist.data import limits
from shortlist.ui.state.classroom import COOKIE, VISITORS, in_classroom

_UPLOAD = re.compile(r"/_stcore/upload_file/([^/]+)/([^/]+)$")


class _Uploads:
    """Only the server's event loop uses it, so it needs no lock."""

    def __init__(self) -> None:
        self.on_their_way: Counter[str] = Counter()
        self.owners: dict[str, str] = {}
        self.files: dict[str, set[str]] = {}
        """All three are by session."""

    def _held_for(self, session: str) -> int:
        held = runtime.get_instance().uploaded_file_mgr.get_files(session, [*self.files[session]])
        return self.on_their_way[session] + sum(len(file.data) for file in held)

    def why_not(self, owner: str, size: int) -> str | None:
        held = {session: self._held_for(session) for session in self.owners}
        each, together = limits.VISITORS_UPLOADS
        if size + sum(held[key] for key in held if self.owners[key] == owner) > each:
            return (
                f"A classroom holds {each / 1e6:,.0f} MB of uploads at a time for each visitor. "
                "Finish with those that you have, reload the page, and then add more."
            )
        if size + sum(held.values()) > together:
            return "The classroom is holding too many uploads. Try again in a few minutes."
        return None

    def let_go_of_closed_pages(self) -> None:
        server = runtime.get_instance()
        for session in [*self.owners]:
            if not (server.is_active_session(session) or self.on_their_way[session]):
                server.close_session(session)
                server.uploaded_file_mgr.remove_session_files(session)
                del self.owners[session], self.files[session], self.on_their_way[session]
                gc.collect()


def with_upload_limits(app: ASGIApp) -> ASGIApp:
    uploads = _Uploads()

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        found = scope.get("method") == "PUT" and in_classroom() and _UPLOAD.search(scope["path"])
        if not found or not runtime.get_instance().is_active_session(found[1]):
            await app(scope, receive, send)
            return
        (session, file), request = found.groups(), HTTPConnection(scope)
        owner = uploads.owners.get(session) or request.cookies.get(COOKIE) or session
        length = request.headers.get("content-length", "")
        size = int(length) if length.isdecimal() else limits.VISITORS_UPLOADS.each
        if uploads.why_not(owner, size):
            uploads.let_go_of_closed_pages()
        if reason := uploads.why_not(owner, size):
            if visitor := VISITORS.if_present(owner):
                visitor.upload_refused = reason
            await PlainTextResponse(reason, 413)(scope, receive, send)
            return
        uploads.owners[session] = owner
        uploads.files.setdefault(session, set()).add(file)
        uploads.on_their_way[session] += size
        try:
            await app(scope, receive, send)
        finally:
            uploads.on_their_way[session] -= size

    return serve
