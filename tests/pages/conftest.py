from pathlib import Path

import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from shortlist.ui.state import resources


@pytest.fixture
def visit():
    """Open a page at a URL, without a browser."""
    config.set_option("server.address", "127.0.0.1")

    def open_page(page, /, **query):
        app = AppTest.from_file(Path(__file__).with_name("entry.py"), default_timeout=120)
        app.query_params.update({name: str(value) for name, value in query.items()})
        app._page_hash = calc_hash(page.url) if page.url else ""
        app.run()
        assert not app.exception
        return app

    return open_page


@pytest.fixture
def settle():
    """Rerun until the session's background jobs have ended."""

    def wait(app):
        for _ in range(3):
            for job_id in app.session_state["jobs"].values() if "jobs" in app.session_state else ():
                assert resources.JOBS.get(job_id).wait(120)
            app.run()
        assert not app.exception
        return app

    return wait
