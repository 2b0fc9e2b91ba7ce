import threading

import pytest

from pipeline.errors import TextbookQAError
from pipeline.web.jobs import BusyError, Jobs


def test_a_full_queue_refuses_and_old_results_are_dropped():
    jobs, release = Jobs(1), threading.Event()
    started = [jobs.start(lambda progress: release.wait(60)) for _ in range(100)]
    with pytest.raises(BusyError):
        jobs.start(lambda progress: True)
    release.set()
    started[-1].outcome.result()
    jobs.start(lambda progress: True)
    assert [job for job in started if jobs.find(job.id)] == started[50:]
    jobs.stop()


def test_stopping_ends_a_job_at_its_next_report():
    def endless(progress):
        while True:
            progress.report("working")

    jobs = Jobs(1)
    job = jobs.start(endless)
    jobs.stop()
    assert str(job.outcome.exception()) == "The server was stopped."


def test_a_bug_reaches_the_user_as_a_message():
    jobs = Jobs(1)
    with pytest.raises(TextbookQAError, match="terminal has the details"):
        jobs.start(lambda progress: 1 / 0).outcome.result()
    jobs.stop()
