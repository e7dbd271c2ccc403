import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime


def test_the_exported_graphs_run_in_a_bare_session(cli, model, model_folder):
    assert cli("export", "--model", model_folder, "--out", "out") == (0, "out\n", "")
    (expected,) = model.annotate([["A", "man", "is", "playing", "."]])
    arrays = model.blueprint.featurize([expected])
    session = onnxruntime.InferenceSession("out/sentences.onnx")
    inputs = {value.name: arrays[value.name] for value in session.get_inputs()}
    (tags,) = session.run(["pos:scores"], inputs)
    (states,) = session.run(["dependency:states"], inputs)
    second_stage = onnxruntime.InferenceSession("out/dependency.rescore.onnx")
    (relations,) = second_stage.run(None, {"states": states, "heads": np.array([expected.heads])})

    tasks = json.loads(Path("out/model.json").read_text(encoding="utf-8"))["tasks"]
    assert [tasks["pos"]["labels"][tag] for tag in tags[0].argmax(-1)] == expected.tags["pos"]
    chosen = list(map(tasks["dependency"]["labels"].index, expected.relations))
    confidences = np.exp(relations[0, range(5), chosen])
    np.testing.assert_allclose(confidences, expected.confidences["relations"], atol=0.01)
    whole = onnxruntime.InferenceSession("out/network.onnx")
    assert {value.name for value in whole.get_inputs()} <= arrays.keys()
    operators = {node.op_type for node in onnx.load("out/network.onnx").graph.node}
    assert "ScatterND" not in operators, "it is not safe on several threads"


def test_export_overwrites_nothing(refusal, model_folder):
    Path("model.json").write_text("mine")
    assert "--out" in refusal("export", "--model", model_folder, "--out", ".")
    assert Path("model.json").read_text() == "mine"
