"""Chunked work gives the same results on any workers."""

import os
import socket

import numpy as np
import pytest
from distributed import LocalCluster

import ranklens as rl
from ranklens.core import chunks

from helpers import NAN, bench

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


@pytest.mark.slow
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
