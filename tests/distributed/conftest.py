import dask
import pytest
from distributed import Client, LocalCluster


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Two worker processes on loopback."""
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path_factory.mktemp("workers"),
    ) as cluster:
        yield cluster


@pytest.fixture
def client(cluster, monkeypatch):
    """Makes the cluster the current scheduler for one test."""
    # A busy machine may be slow to answer, and to replace a worker that a test has killed.
    monkeypatch.setattr("cleartree.distributed.connecting.PATIENCE", 600)
    patient = {"distributed.deploy.lost-worker-timeout": 600}
    with dask.config.set(patient), Client(cluster) as client:
        yield client
