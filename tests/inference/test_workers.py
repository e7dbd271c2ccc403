"""A loaded model in other processes."""

import pickle
import shutil

import pytest

import jmt
from jmt.corpus.writing import to_json

TEXTS = ["Two dogs chase a red ball.", "It rains."]


def results(model):
    examples = [*model.annotate(TEXTS), *model.annotate(TEXTS, "chunk"), model.compare(*TEXTS)]
    return list(map(to_json, examples))


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_a_model_that_is_in_use_pickles_and_needs_no_folder(model_folder, tmp_path, backend):
    model = jmt.load(shutil.copytree(model_folder, tmp_path / "copy"), backend=backend, threads=1)
    expected = results(model)
    shutil.rmtree(tmp_path / "copy")
    assert results(pickle.loads(pickle.dumps(model))) == expected


def test_a_model_works_in_a_dask_cluster(model, tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "threads_per_worker": 2, "local_directory": tmp_path}
    addresses = {"host": "127.0.0.1", "dashboard_address": None}
    addresses["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.Client(processes=True, **options, **addresses) as client:
        sent = client.scatter(model, broadcast=True, hash=False)
        jobs = [client.submit(jmt.Model.__call__, sent, text) for text in TEXTS]
        documents = client.gather(jobs)
    for document, text in zip(documents, TEXTS, strict=True):
        assert list(map(to_json, document)) == list(map(to_json, model(text)))
