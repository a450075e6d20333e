import threading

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
