import json
import shutil

import pytest

import jmt
from jmt.errors import UserError
from jmt.features.folder import FORMAT_VERSION

TEXT = "Two dogs chase a ball."
NEEDED = ["model.json", "weights.safetensors", "words.lexicon.json", "network.onnx"]
NEEDED += ["sentences.onnx", "dependency.rescore.onnx"]


@pytest.fixture
def copy(model_folder, tmp_path):
    return shutil.copytree(model_folder, tmp_path / "möved here")


def test_a_moved_folder_gives_the_same_answers_even_once_deleted(model, copy):
    moved = jmt.load(copy)
    shutil.rmtree(copy)
    assert moved(TEXT) == model(TEXT)
    assert moved.compare(TEXT, "Dogs run.") == model.compare(TEXT, "Dogs run.")


def test_a_folder_has_no_pickle_and_names_no_class(model_folder):
    allowed = {".json", ".jsonl", ".yaml", ".safetensors", ".onnx", ".html"}
    files = set(model_folder.glob("[!.]*")) - {model_folder / "README.md"}
    assert {path.suffix for path in files} <= allowed
    manifest = (model_folder / "model.json").read_text(encoding="utf-8")
    assert json.loads(manifest)["format_version"] == FORMAT_VERSION
    assert "jmt." not in manifest


@pytest.mark.parametrize("kept", [0, 0.5, 0.999])
@pytest.mark.parametrize("name", [*NEEDED, "graphs.json"])
def test_a_truncated_file_is_refused_on_loading(copy, name, kept):
    content = (copy / name).read_bytes()
    (copy / name).write_bytes(content[: int(kept * len(content))])
    with pytest.raises(UserError, match=name):
        jmt.load(copy)


@pytest.mark.parametrize("name", NEEDED)
def test_a_missing_file_is_refused_on_loading(copy, name):
    (copy / name).unlink()
    with pytest.raises(UserError, match=name):
        jmt.load(copy)


def test_truncated_weights_are_refused_in_torch_too(copy):
    path = copy / "weights.safetensors"
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(UserError, match=path.name):
        jmt.load(copy, backend="torch")


def test_a_newer_format_is_refused_whatever_else_it_holds(copy):
    (copy / "model.json").write_text(json.dumps({"format_version": FORMAT_VERSION + 1}))
    with pytest.raises(UserError, match="newer"):
        jmt.load(copy)
