"""Chunked work gives the same results on any workers."""

import os
import socket
import sys

import numpy as np
import pytest
from distributed import LocalCluster, Status
from threadpoolctl import threadpool_info, threadpool_limits

import ranklens as rl
from ranklens.api.cluster import connected
from ranklens.api.workers import workers_for
from ranklens.core import chunks

from helpers import NAN, bench

LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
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
def test_a_dask_cluster_gives_the_same_audit(data, monkeypatch):
    monkeypatch.setattr("ranklens.api.cluster._LARGE_BYTES", 100)
    with LocalCluster(n_workers=2, processes=True, **LOCAL) as cluster:
        remote = rl.audit(data, scheduler=cluster.scheduler_address, **SMALL)
        with cluster.get_client() as client:
            done = client.run(lambda dask_worker: (os.getpid(), dask_worker.state.executed_count))
    assert len({pid for pid, _ in done.values()} - {os.getpid()}) == 2
    assert all(executed > 2 for _, executed in done.values())
    assert remote.to_dict() == rl.audit(data, jobs=1, **SMALL).to_dict()


def test_an_absent_scheduler_is_a_clear_error(data, monkeypatch):
    monkeypatch.setattr("ranklens.api.cluster._PATIENCE_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(rl.InputError, match="no Dask scheduler answers"):
            rl.audit(data, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_blas_has_one_thread_until_the_last_audit_ends(data):
    def threads():
        return [each["num_threads"] for each in threadpool_info() if "numpy" in each["filepath"]]

    first, second = workers_for(data.plan), workers_for(data.plan)
    with threadpool_limits(2):
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert threads() == [1]
        assert threads() == [2]


@pytest.fixture
def one_worker(monkeypatch):
    monkeypatch.setattr("ranklens.api.cluster._PATIENCE_SECONDS", 2)
    with LocalCluster(n_workers=1, processes=True, **LOCAL) as cluster:
        yield cluster


@pytest.mark.slow
def test_a_single_worker_gets_every_chunk_and_the_scores_once(one_worker, monkeypatch):
    scores, sent = np.arange(100_000.0), []
    with connected(one_worker.scheduler_address) as cluster:
        send = cluster._send
        monkeypatch.setattr(cluster, "_send", lambda data: sent.append(data) or send(data))
        for _ in range(2):
            chunks = [(slice(at, at + 1), None) for at in range(9)]
            done = list(cluster.map(lambda at, _: (os.getpid(), scores[at].sum()), chunks))
            assert [total for _, total in done] == list(range(9))
            assert os.getpid() not in dict(done)
    assert [len(data) for data in sent if len(data) > 5000] == [100_000]


@pytest.mark.slow
def test_a_worker_without_ranklens_is_a_clear_error(data, one_worker):
    with one_worker.get_client() as client:
        client.run(lambda: sys.modules.update({"ranklens": None}))
    with pytest.raises(rl.InputError, match="has no usable ranklens"):
        rl.audit(data, scheduler=one_worker.scheduler_address)


@pytest.mark.slow
@pytest.mark.parametrize("restarts", [True, False])
def test_workers_that_die_are_a_clear_error(one_worker, restarts):
    with connected(one_worker.scheduler_address) as cluster:
        if not restarts:
            one_worker.workers[0].status = Status.closing_gracefully
        with pytest.raises(rl.InputError, match=r"the cluster failed|lost all its workers"):
            list(cluster.map(lambda *_: os._exit(1), [(slice(1), None)]))


def test_draws_follow_the_seed_and_the_stream_and_not_the_progress_label():
    def drawn(label, seed, stream):
        return list(chunks.chunked_map(label, lambda _, rng: rng.random(), 1, 1, seed, stream))

    first = drawn("Resampling", 0, chunks.Stream.SCENARIO_RESAMPLES)
    assert drawn("Reworded", 0, chunks.Stream.SCENARIO_RESAMPLES) == first
    assert drawn("Resampling", 1, chunks.Stream.SCENARIO_RESAMPLES) != first
    assert drawn("Resampling", 0, chunks.Stream.REPLICATE_RESAMPLES) != first
