import threading
import time

from shortlist.workflows.runtime import preloading


def test_a_rerun_waits_for_the_library_that_is_being_imported_and_for_no_other(monkeypatch):
    started, events = threading.Event(), []

    def slow_import(name):
        started.set()
        preloading._UNWANTED.wait(10)  # However late the rerun comes.
        time.sleep(0.1)
        events.append(name)

    monkeypatch.setattr(preloading, "import_module", slow_import)
    preloading.start(pause=0)
    started.wait()
    preloading.stop()
    assert events == ["altair"]
    time.sleep(0.3)
    assert events == ["altair"]
