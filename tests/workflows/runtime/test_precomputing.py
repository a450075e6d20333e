import threading
import time

from shortlist.workflows.runtime import preloading
from shortlist.workflows.runtime.precomputing import Precomputer


def test_tasks_run_in_order_until_somebody_needs_the_processor():
    ahead, done = Precomputer(), []
    ahead.start([lambda: done.append(1), lambda: done.append(2), ahead.stop, done.clear]).join()
    assert done == [1, 2]


def test_a_new_list_takes_the_place_of_the_last():
    ahead, done, started, replaced = Precomputer(), [], threading.Event(), threading.Event()
    first = ahead.start([lambda: (started.set(), replaced.wait()), lambda: done.append("old")])
    started.wait()
    second = ahead.start([lambda: done.append("new")])
    replaced.set()
    first.join()
    second.join()
    assert done == ["new"]


def test_a_rerun_waits_for_the_library_that_is_being_imported(monkeypatch):
    started, events = threading.Event(), []

    def slow_import(name):
        started.set()
        time.sleep(0.1)
        events.append(name)

    monkeypatch.setattr(preloading, "import_module", slow_import)
    threading.Thread(target=preloading.tasks()[0]).start()
    started.wait()
    preloading.let_finish()
    assert events == ["altair"]
