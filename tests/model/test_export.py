import random

import numpy as np
import onnx
import onnxruntime
import pytest

import jmt
from jmt.config.loading import load_config
from jmt.corpus.sentence import Pair, Sentence
from jmt.features.blueprint import VECTOR
from jmt.features.folder import WEIGHTS, write_blueprint
from jmt.inference.onnx_backend import OnnxBackend
from jmt.inference.torch_backend import TorchBackend
from jmt.model.export import export_model
from jmt.model.weights import save_weights


@pytest.fixture(scope="module", params=["paper", "default"])
def backends(request, paper_config, tiny_config, build, tmp_path_factory):
    """A blueprint, and the same random float32 weights in torch and exported."""
    changes = ["tasks.upos=null", "tasks.chunk.decoder=crf", "tasks.pos.encoder.depth=2"]
    config = paper_config() if request.param == "paper" else load_config(tiny_config, changes)
    network, folder = build(config, stirred=True), tmp_path_factory.mktemp("exported")
    write_blueprint(network.blueprint, folder)
    save_weights(network, folder / WEIGHTS)
    export_model(network, folder, None)
    return network.blueprint, TorchBackend(network), OnnxBackend(network.blueprint, folder, 1)


def sentences_of(lengths):
    generator = random.Random(0)
    words = ["A", "man", "is", "the", "playing", ".", "zorbing", "日本"]
    return [Sentence(generator.choices(words, k=length)) for length in lengths]


@pytest.mark.parametrize("lengths", [[1], [7], [2, 1, 5], [1, 1], [9, 2, 1, 45, 3, 3]], ids=str)
def test_float32_graphs_equal_torch_at_any_shape(backends, lengths):
    blueprint, in_torch, in_onnx = backends
    request = blueprint.sentence_tasks if len(lengths) % 2 else [*blueprint.tasks, VECTOR]
    batch = blueprint.featurize(sentences_of(lengths))
    expected, found = in_torch.score(batch, request), in_onnx.score(batch, request)
    is_word = np.arange(max(lengths)) < batch["lengths"][:, None]
    heads = expected["dependency"]["scores"].argmax(-1)
    for backend, outputs in ((in_torch, expected), (in_onnx, found)):
        inputs = {"states": outputs["dependency"].pop("states"), "heads": heads}
        outputs["dependency"]["relations"] = backend.rescore("dependency", inputs)
    for task in request:
        assert found[task].keys() == expected[task].keys()
        for key, values in expected[task].items():
            kept = is_word if values.ndim == 3 else ...
            np.testing.assert_allclose(found[task][key][kept], values[kept], rtol=1e-4, atol=1e-4)


def test_fewer_tasks_run_a_smaller_graph_to_the_same_result(model_folder, monkeypatch):
    lstms, open_session = [], onnxruntime.InferenceSession

    def counting(serialized, *arguments, **keywords):
        nodes = onnx.load_from_string(serialized).graph.node
        lstms.append(sum("LSTM" in node.op_type for node in nodes))
        return open_session(serialized, *arguments, **keywords)

    monkeypatch.setattr(onnxruntime, "InferenceSession", counting)
    model = jmt.load(model_folder)
    requests = (["upos"], ["upos", "chunk"], ["upos", "entailment"])
    pairs = [model.compare("A man is playing", "He plays", tasks) for tasks in requests]
    assert [count / lstms[0] for count in lstms] == [1, 3, 6]
    assert len({tuple(pair.first.confidences["upos"]) for pair in pairs}) == 1


def test_int8_is_close_to_float32(model, model_folder, data):
    pairs = data["relatedness"].train[:40]
    exact = list(jmt.load(model_folder, backend="torch").compare_all(pairs))
    quick = list(model.compare_all(pairs))

    def decisions(results):
        rows = [sentence for pair in results for sentence in pair.sentences]
        return np.concatenate([[*row.tags.values(), row.heads] for row in rows], axis=1)

    assert (decisions(exact) == decisions(quick)).mean(axis=1).min() > 0.9
    scores = [[pair.scores["relatedness"] for pair in results] for results in (exact, quick)]
    np.testing.assert_allclose(*scores, atol=0.1)


def test_int8_scores_are_the_same_alone_and_in_company(model, data):
    odd = [Pair(*sentences_of(lengths)) for lengths in ([1, 1], [60, 2])]
    pairs = [*data["relatedness"].dev, *odd]
    for pair, together in zip(pairs, model.compare_all(pairs, vectors=True), strict=True):
        alone = model.compare(pair.first, pair.second)
        assert alone.labels == together.labels
        assert alone.scores == pytest.approx(together.scores, abs=1e-4)
        for sentence in together.sentences:
            (single,) = model.annotate([sentence], vectors=True)
            assert single == sentence
            np.testing.assert_allclose(single.vector, sentence.vector, atol=1e-6)
            for name, values in sentence.confidences.items():
                assert single.confidences[name] == pytest.approx(values, abs=1e-5)
