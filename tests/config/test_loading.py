import pytest

from jmt.config.loading import bundled_names, load_config
from jmt.errors import UserError
from jmt.tasks.registry import task_settings

BASE = """\
tasks:
  pos: {type: tagging, train: data/pos.txt, dropout: 0.1}
  ner: {type: tagging, train: data/ner.txt}
training: {epochs: 7, seed: 3}
"""


@pytest.mark.parametrize("name", bundled_names())
def test_every_bundled_config_is_valid(name):
    config = load_config(name)
    assert config.name == name
    for task, values in config.tasks.items():
        settings = task_settings(task, values)
        assert settings.corpus or settings.train or settings.sections


@pytest.mark.parametrize(("name", "more"), [("sample", []), ("paper", []), ("english", ["upos"])])
def test_the_tasks_have_their_public_names(name, more):
    five = ["pos", "chunk", "dependency", "relatedness", "entailment"]
    assert sorted(load_config(name).tasks) == sorted(five + more)


def test_the_sample_needs_no_download():
    config = load_config("sample")
    assert not any(task.get("corpus") for task in config.tasks.values())
    assert "pieces" not in [embedding.type for embedding in config.embeddings.values()]


def test_a_config_is_named_after_its_file(write):
    assert load_config(write("my first.try.yaml", BASE)).name == "my_first_try"


def test_an_heir_changes_only_what_it_names(write):
    write("base.yaml", BASE)
    changes = "tasks: {new: {type: tagging}, pos: {dropout: 0.5}}\ntraining: {seed: 4}"
    config = load_config(write("heir.yaml", f"extends: base.yaml\n{changes}"))
    assert (config.name, config.training.epochs, config.training.seed) == ("heir", 7, 4)
    assert list(config.tasks) == ["pos", "ner", "new"]
    assert (config.tasks["pos"]["type"], config.tasks["pos"]["dropout"]) == ("tagging", 0.5)


def test_a_path_is_relative_to_where_it_is_written(write, tmp_path):
    write("old/base.yaml", BASE)
    heir = write("new/heir.yaml", "extends: ../old/base.yaml\ntasks: {pos: {dev: dev.txt}}")
    task = load_config(heir, ["tasks.pos.test=test.txt"]).tasks["pos"]
    expected = [str(tmp_path / name) for name in ("old/data/pos.txt", "new/dev.txt", "test.txt")]
    assert [task["train"], task["dev"], task["test"]] == expected


def test_a_source_is_a_path_only_if_that_folder_exists(write, tmp_path):
    write("vectors/tokenizer.json", "{}")
    embeddings = "{a: {type: pieces, source: vectors}, b: {type: pieces, source: maker/model}}"
    config = load_config(write("mine.yaml", f"{BASE}embeddings: {embeddings}"))
    sources = [embedding.source for embedding in config.embeddings.values()]
    assert sources == [str(tmp_path / "vectors"), "maker/model"]


def test_an_embeddings_files_are_relative_to_the_config(write, tmp_path):
    embeddings = "{a: {type: vectors, file: a.txt}, b: {type: transformer, source: x, cache: b}}"
    config = load_config(write("own/mine.yaml", f"{BASE}embeddings: {embeddings}"))
    found = [config.embeddings["a"].file, config.embeddings["b"].cache]
    assert found == [str(tmp_path / "own/a.txt"), str(tmp_path / "own/b")]


@pytest.mark.parametrize(("model", "is_folder"), [("../old", True), ("maker/model", False)])
def test_a_model_is_a_path_only_if_that_folder_exists(write, tmp_path, model, is_folder):
    write("old/model.json", "{}")
    text = f"{BASE}start_from: {model}\ndistillation: {{teacher: {model}}}"
    config = load_config(write("own/mine.yaml", text))
    expected = str(tmp_path / "old") if is_folder else model
    assert (config.start_from, config.distillation.teacher) == (expected, expected)


@pytest.mark.parametrize(("text", "files"), [("a", ["a"]), ("[a, b]", ["a", "b"])])
def test_a_teachers_text_is_one_file_or_several(write, tmp_path, text, files):
    path = write("own/mine.yaml", f"{BASE}distillation: {{teacher: x, text: {text}}}")
    assert load_config(path).distillation.text == [str(tmp_path / "own" / file) for file in files]


def test_overrides_are_yaml_and_the_last_wins(write):
    overrides = ["training.epochs=1", "training.epochs=2", "training.learning_rate=1e-3"]
    overrides += ["training.patience=null", "tasks.pos.hidden=[3, 4]", "note=a=b"]
    config = load_config(write("mine.yaml", BASE), overrides)
    training = config.training
    assert (training.epochs, training.learning_rate, training.patience) == (2, 0.001, None)
    assert (config.tasks["pos"]["hidden"], config.note, training.seed) == ([3, 4], "a=b", 3)


def test_null_removes_an_entry():
    config = load_config("paper", ["tasks.chunk=null", "embeddings.characters=null"])
    assert "chunk" not in config.tasks
    assert list(config.embeddings) == ["words"]


def test_no_layer_reads_a_removed_embedding():
    values = {
        "embeddings": {"words": {"type": "words"}, "affixes": None},
        "layers": {"pos": {"inputs": ["words", "affixes"]}},
        "tasks": {"pos": {"type": "tagging"}},
    }
    assert load_config(values).layers == {"pos": {"inputs": ["words"]}}
    assert values["layers"]["pos"]["inputs"] == ["words", "affixes"]


def test_a_dict_is_left_as_it_was():
    values = {"tasks": {"pos": {"type": "tagging", "train": "a.txt"}, "old": None}}
    before = repr(values)
    load_config(values, ["tasks.pos.dropout=0"])
    assert repr(values) == before


def test_a_file_saved_on_windows_reads_the_same(write):
    clean = load_config(write("mine.yaml", BASE))
    assert load_config(write("mine.yaml", "\ufeff" + BASE.replace("\n", "\r\n"))) == clean


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("epochs=1", "^epochs: unknown key"),
        ("training.epoch=1", "^training.epoch: unknown key"),
        ("training.epochs=0", "^training.epochs: .*greater than 0"),
        ("training.epochs=many", "^training.epochs: .*integer.*many"),
        ("training.learning_rate=.nan", "^training.learning_rate: "),
        ("training.optimizer=adam", "^training.optimizer: .*'adamw'"),
        ("training=3", "^training: "),
        ("encoder.input_dropout=1", "^encoder.input_dropout: "),
        ("embeddings.x={type: words, size: 3}", "^embeddings.x.size: unknown key"),
        ("embeddings.x={type: pieces}", "^embeddings.x.source: this key is required"),
        ("embeddings.x={type: letters}", "^embeddings.x: .*letters"),
        ("tasks.a/b={type: tagging}", "^tasks.a/b: a name has only"),
        ("tasks=[pos]", "^tasks: "),
        ("training.epochs", "KEY=VALUE"),
        ("tasks.pos.hidden=[1", "^--set tasks.pos.hidden"),
    ],
)
def test_a_wrong_setting_is_named_by_its_path(write, override, message):
    with pytest.raises(UserError, match=message):
        load_config(write("mine.yaml", BASE), [override])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "mine.yaml: a config is a mapping"),
        ("training: {}", "tasks: this key is required"),
        ("tasks:\n\tpos: {}", "mine.yaml, line 2: "),
        ("tasks:\n  pos: {}\n  pos: {}", "mine.yaml, line 3: .*'pos' is given twice"),
        (b"note: caf\xe9", "mine.yaml: not UTF-8"),
        ("extends: mine.yaml", "mine.yaml: extends: .*itself"),
        ("extends: absent.yaml", "absent.yaml: no such config file.*sample"),
        ("tasks: !!python/name:dict", "mine.yaml, line 1: "),
    ],
)
def test_a_wrong_file_is_refused(write, text, message):
    with pytest.raises(UserError, match=message):
        load_config(write("mine.yaml", text))


def test_removing_a_misspelt_entry_is_refused(write):
    with pytest.raises(UserError, match="no task 'nre'; did you mean 'ner'"):
        load_config(write("base.yaml", BASE), ["tasks.nre=null"])


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("note=2024-13-45", "^--set note: .*put it in quotes"),
        ("tasks.ner.label_map={NO: O}", "^tasks.ner.label_map: .*put it in quotes"),
        ("embeddings.words.width=8", "^embeddings.words.type: this key is required"),
    ],
)
def test_a_slip_in_yaml_is_explained(write, override, message):
    with pytest.raises(UserError, match=message):
        task_settings("ner", load_config(write("base.yaml", BASE), [override]).tasks["ner"])
