import os
import signal
import subprocess
import time
from contextlib import suppress

import pandas as pd
import pytest
from studies import BIN, fits, scores

OWN_JOBS = ["hayes_roth/own/int-seed0", "ward/own/int-seed0"]


def with_fault(project, fault):
    """The user's method has yet to run, and will misbehave."""
    for path in project.results.glob("jobs/*/own/*"):
        path.unlink()
    (project.folder / "fault").write_text(fault)


def assert_completes(project, finished):
    (project.folder / "fault").unlink()
    assert project.fits() == OWN_JOBS
    pd.testing.assert_frame_equal(scores(project.folder), scores(finished.folder))
    assert not (project.results / "partial-report.html").exists()


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("it never happened")


def is_gone(pid):
    state = subprocess.run(["ps", "-o", "state=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip() in ("", "Z")


@pytest.mark.parametrize(
    ("fault", "logged"), [("crash", "process"), ("full disk", "File too large")]
)
def test_a_failing_job_stops_no_other_and_the_partial_report_names_it(
    project, finished, fault, logged
):
    with_fault(project, fault)
    next(project.results.glob("jobs/ward/lmnn/*")).unlink()
    printed = project.run("--cores", "1", succeeds=False)
    assert fits(printed) == sorted([*OWN_JOBS, "ward/lmnn/int-seed0"])
    assert len([*project.results.glob("jobs/*/*/*")]) == 4
    assert "partial-report.html" in printed
    assert not (project.results / "scores.parquet").exists()
    page = (project.results / "partial-report.html").read_text()
    for log in project.results.glob("logs/jobs/*/own/*.log"):
        assert str(log.relative_to(project.folder)) in page
        assert logged in log.read_text()
    assert "2 of 6 jobs gave no score" in page
    assert_completes(project, finished)


@pytest.fixture
def hanging(project):
    """A live run, stuck in the user's method."""
    with_fault(project, "hang")
    with subprocess.Popen(
        [BIN / "snakemake", "--cores", "1"], cwd=project.folder, env=project.env,
        start_new_session=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as snakemake:  # fmt: skip
        try:
            wait_until(lambda: (project.folder / "hanging").exists())
            yield snakemake
        finally:
            with suppress(ProcessLookupError):
                os.killpg(snakemake.pid, signal.SIGKILL)


def test_a_live_lock_is_respected_and_ctrl_c_leaves_nothing_running(project, finished, hanging):
    printed = project.run(succeeds=False)
    assert "Another run is working on results/small" in printed
    assert fits(printed) == []
    os.killpg(hanging.pid, signal.SIGINT)
    hanging.wait(120)
    wait_until(lambda: is_gone(int((project.folder / "hanging").read_text())))
    assert_completes(project, finished)


def test_after_kill_9_the_message_gives_the_command_that_unlocks(project, finished, hanging):
    os.killpg(hanging.pid, signal.SIGKILL)
    hanging.wait()
    command = project.run(succeeds=False).partition("then run again:\n")[2].splitlines()[0]
    subprocess.run(command, shell=True, cwd=project.folder, env=project.env, check=True)
    assert_completes(project, finished)
