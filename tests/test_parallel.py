"""Chunked work: the same results on any workers, with progress, and a clean stop."""

import os
import pty
import signal
import socket
import subprocess
import sys

import numpy as np
import pytest
from distributed import LocalCluster

import ranklens as rl
from ranklens.core import chunks

from helpers import NAN, bench, codes

SMALL = {"resamples": 60, "alternatives": {"combine": [], "metric_weights": [], "scale": ["rank"]}}


@pytest.fixture
def data(monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_ELEMENTS", 4000)
    values = np.random.default_rng(0).uniform(1, 2, (5, 6, 2, 4))
    values[1, 2, 0, 1] = NAN
    return bench(values)


@pytest.mark.parametrize("resample", ["scenarios", "replicates"])
def test_any_number_of_threads_gives_the_same_audit(data, resample):
    alone = rl.audit(data, jobs=1, resample=resample, **SMALL)
    assert rl.audit(data, jobs=3, resample=resample, **SMALL).to_dict() == alone.to_dict()


def test_a_dask_cluster_gives_the_same_audit(data):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster:
        remote = rl.audit(data, scheduler=cluster.scheduler_address, **SMALL)
        with cluster.get_client() as client:
            done = client.run(lambda dask_worker: (os.getpid(), dask_worker.state.executed_count))
    assert len({pid for pid, _ in done.values()} - {os.getpid()}) == 2
    assert all(executed > 2 for _, executed in done.values())
    assert remote.to_dict() == rl.audit(data, jobs=1, **SMALL).to_dict()


def test_an_absent_scheduler_is_a_clear_error(data, monkeypatch):
    monkeypatch.setattr("ranklens.api.workers._CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(rl.InputError, match="no Dask scheduler answers"):
            rl.audit(data, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_what_is_cut_down_is_said_and_can_be_lifted(data, monkeypatch):
    monkeypatch.setattr("ranklens.analyses.overall_variance._RESAMPLE_BUDGET", 1)
    cut, full = (rl.variance(data, full=full, **SMALL) for full in (False, True))
    assert (cut.overall.levels["data"], full.overall.levels["data"]) == (30, 60)
    assert ("cut_down" in codes(cut), "cut_down" in codes(full)) == (True, False)


def test_a_terminal_shows_progress_and_ctrl_c_stops_cleanly(tmp_path):
    reader, terminal = pty.openpty()
    command = [sys.executable, "-m", "ranklens", "demo", "--full", "--resamples", "100000"]
    with subprocess.Popen(
        [*command, "--only", "variance", "--out", tmp_path / "audit.json"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while b"Resampling every recipe" not in shown:
            shown += os.read(reader, 4096)
        process.send_signal(signal.SIGINT)
        while b"Interrupted" not in shown:
            shown += os.read(reader, 4096)
        assert (process.wait(), process.stdout.read()) == (130, b"")
    os.close(reader)
    assert b"Traceback" not in shown
    assert list(tmp_path.iterdir()) == []
