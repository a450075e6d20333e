import threading

from shortlist.core import InputError
from shortlist.workflows.runtime.jobs import Jobs


def test_a_job_reports_and_is_found_again_by_its_id():
    jobs, reported, go_on = Jobs(), threading.Event(), threading.Event()

    def work(progress):
        progress.step("Half way", 1, 2)
        reported.set()
        go_on.wait(10)
        return 42

    job_id = jobs.start("Counting", work).id
    assert reported.wait(10)
    job = jobs.get(job_id)
    assert (job.state, job.message, job.fraction) == ("running", "Half way", 0.5)
    go_on.set()
    assert job.wait(10)
    assert (job.state, job.result) == ("done", 42)


def test_running_and_waiting_jobs_can_be_stopped():
    jobs, started, ran = Jobs(at_once=1), threading.Event(), []

    def endless(progress):
        while True:
            started.set()
            progress.step("Still going")

    running = jobs.start("First", endless)
    assert started.wait(10)
    waiting = jobs.start("Second", ran.append)
    for job in (waiting, running):
        job.cancel()
        assert job.wait(10)
        assert job.state == "cancelled"
    assert ran == []
    assert jobs.start("Third", lambda progress: None).wait(10)


def test_bad_input_is_shown_and_a_fault_goes_to_the_log(caplog):
    def refuse(progress):
        raise InputError("Bad file.")

    jobs = Jobs()
    refused, broken = jobs.start("A", refuse), jobs.start("B", lambda progress: 1 / 0)
    assert refused.wait(10)
    assert broken.wait(10)
    assert (refused.state, refused.message) == ("failed", "Bad file.")
    assert broken.state == "failed"
    assert "division" in caplog.text
    assert "division" not in broken.message


def test_uncollected_results_do_not_pile_up():
    jobs, started = Jobs(results_kept=2), []
    for _ in range(6):
        started.append(jobs.start("Quick", lambda progress: None))
        started[-1].wait(10)
    assert [jobs.get(job.id) is not None for job in started] == [False] * 3 + [True] * 3


def test_only_so_many_jobs_run_or_wait_at_once():
    jobs, go_on = Jobs(at_once=2, most_waiting=1), threading.Event()
    running = threading.Semaphore(0)

    def work(progress):
        running.release()
        go_on.wait(10)

    started = [jobs.start("Work", work) for _ in range(4)]
    assert all(running.acquire(timeout=10) for _ in range(2))
    assert sorted(job.state for job in started) == ["failed", "running", "running", "waiting"]
    assert "busy" in started[-1].message
    go_on.set()
    assert all(job.wait(10) for job in started)
