"""The dashboard. Start it with `shortlist`, or with `streamlit run app.py`."""

import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute
from starlette.types import ASGIApp


def _register_package() -> None:
    """Make this folder the package `shortlist`, where only the requirements are installed."""
    spec = spec_from_file_location("shortlist", Path(__file__).resolve().with_name("__init__.py"))
    if "shortlist" not in sys.modules and spec is not None and spec.loader is not None:
        sys.modules["shortlist"] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules["shortlist"])


def main() -> None:
    from shortlist.ui.frame import show_current_page

    st.set_page_config(page_icon="🌿", layout="wide")  # A Material icon is fetched from Google.
    show_current_page()


def _knowing_visitors(app: ASGIApp) -> ASGIApp:
    from shortlist.ui.state.classroom import with_visitor_cookie
    from shortlist.ui.state.upload_limits import with_upload_limits

    return with_visitor_cookie(with_upload_limits(app))


def _routes() -> list[BaseRoute]:
    from shortlist.ui.state.live_routes import routes

    return routes()


def _apologise(error: Exception) -> bool:
    """Streamlit has already logged the traceback. Users get a sentence."""
    from shortlist.workflows.runtime.faults import ON_THE_SERVER

    st.error(ON_THE_SERVER)
    return True


@asynccontextmanager
async def _lifespan(app: st.App) -> AsyncIterator[None]:
    """A server that is told to terminate skips Python's own clean-up of temporary folders."""
    from shortlist.ui.state.upload_replies import keep_upload_replies
    from shortlist.ui.views.vega import vega_script

    keep_upload_replies()
    threading.Thread(target=vega_script, daemon=True).start()
    yield
    from shortlist.ui.state.classroom import VISITORS
    from shortlist.workflows.runtime import preloading

    preloading.stop()
    VISITORS.send_home()


_register_package()

# As a plain script, a cold link to a file in pages/ would run that file without this one.
app = st.App(
    main,
    lifespan=_lifespan,
    routes=_routes(),
    middleware=[Middleware(_knowing_visitors)],
    on_script_error=_apologise,
)
