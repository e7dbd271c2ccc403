import json
import shutil

import pytest

import jmt
from jmt.corpus.records import to_example
from jmt.errors import UserError
from jmt.tasks.data import words_of
from jmt.training import distillation

TAGGED = [
    {"words": ["Dogs", "bark"], "tags": {"pos": ["V", "N"]}},
    {"words": ["Old", "cats", "sleep"], "tags": {"pos": ["N", "N", "N"]}},
]
PARSED = [
    {"words": ["Dogs", "bark"], "heads": [0, 1], "relations": ["root", "obj"]},
    {"words": ["Birds", "sing"], "heads": [2, 0], "relations": ["nsubj", "root"]},
]
JUDGED = [{"first": "Fish swim", "second": "Ice melts", "labels": {"same": "no"}}]
JUDGED += [{"first": "Fish swim", "second": "Fish do swim", "labels": {"same": "yes"}}]
SCORED = [{"first": "Bees hum", "second": "Bees buzz", "scores": {"near": 0.5}}]
TASKS = {
    "pos": {
        "type": "tagging",
        "train": TAGGED,
        "dev": [{"words": ["Fish", "do", "swim"], "tags": {"pos": ["N", "V", "V"]}}],
        "test": [{"words": ["I", "can't"], "tags": {"pos": ["N", "V"]}}],
    },
    "tree": {
        "type": "dependency",
        "train": PARSED,
        "dev": [{"words": ["Go"], "heads": [0], "relations": ["root"]}],
    },
    "same": {
        "type": "classification",
        "train": JUDGED,
        "dev": [{"first": "Rain falls", "second": "It pours", "labels": {"same": "yes"}}],
    },
    "near": {
        "type": "similarity",
        "train": SCORED,
        "dev": [{"first": "Up", "second": "Down", "scores": {"near": 0}}],
    },
}
TEXT = "Cows graze\n\ncows GRAZE\n\nI can't\n\nGO\n\nIt pours\n\nDogs bark\n"
PAIRS = "sentence1\tsentence2\nIt pours\tRain falls\nUp\tDown\nOwls hoot\tMice hide\nGo\tStay\n"


@pytest.fixture(scope="module")
def teacher(quick_config, train, tmp_path_factory):
    return train(quick_config(epochs=2) | {"tasks": TASKS}, tmp_path_factory.mktemp("teacher"))


@pytest.fixture
def student(quick_config, teacher, tmp_path):
    (tmp_path / "text.txt").write_text(TEXT)
    (tmp_path / "pairs.tsv").write_text(PAIRS)
    text = [str(tmp_path / "text.txt"), str(tmp_path / "pairs.tsv")]
    return quick_config() | {
        "tasks": TASKS,
        "distillation": {"teacher": str(teacher), "text": text},
    }


def taught(folder):
    _, *lines = (folder / "taught.jsonl").read_text().splitlines()
    examples = [to_example(json.loads(line), "") for line in lines]
    return {" | ".join(map(" ".join, words_of(each))): each for each in examples}


def test_the_teacher_labels_what_has_no_gold_and_is_not_held_out(
    student, teacher, interrupt, tmp_path
):
    examples, model = taught(interrupt(student, tmp_path / "run", 1)), jmt.load(teacher)
    sentences = ["Old cats sleep", "Birds sing", "Cows graze"]
    sides = ["Fish swim", "Ice melts", "Bees hum", "Bees buzz"]
    pairs = ["Fish swim | Ice melts", "Fish swim | Fish do swim", "Bees hum | Bees buzz"]
    assert sorted(examples) == sorted([*sentences, *sides, *pairs, "Owls hoot | Mice hide"])

    for text in [*sentences, *sides]:
        own, (predicted,) = examples[text], model.annotate([text.split()])
        tags = TAGGED[1]["tags"] if text == "Old cats sleep" else predicted.tags
        tree = PARSED[1] if text == "Birds sing" else {}
        assert own.tags == tags
        assert own.heads == tree.get("heads", predicted.heads)
        assert own.relations == tree.get("relations", predicted.relations)
    assert [examples[text].labels for text in pairs[:2]] == [each["labels"] for each in JUDGED]
    assert examples[pairs[0]].scores == pytest.approx(model.compare(*sides[:2]).scores)
    assert examples[pairs[2]].scores == {"near": 0.5}
    assert examples[pairs[2]].labels == model.compare(*sides[2:]).labels


def test_a_student_learns_words_that_only_the_teacher_labelled(quick_config, train, tmp_path):
    def config(examples):
        values = quick_config(epochs=15, patience=None, averaging=0, decay=0)
        values["embeddings"] = {"words": {"type": "words", "width": 8, "word_dropout": 0}}
        values["encoder"] = {"units": 8, "input_dropout": 0}
        task = {"type": "tagging", "train": examples, "dev": examples[:2], "dropout": 0}
        values["training"]["average_epochs"] = 15
        return values | {"tasks": {"pos": task}}

    tags = {"cat": "N", "eat": "V", "owl": "N", "see": "V", "elk": "N", "dig": "V"}
    examples = [{"words": [word], "tags": {"pos": [tag]}} for word, tag in tags.items()]
    teacher = train(config(examples), tmp_path / "teacher")
    (tmp_path / "text.txt").write_text("\n\n".join(tags))
    course = {"teacher": str(teacher), "text": str(tmp_path / "text.txt")}
    student = train(config(examples[:2]) | {"distillation": course}, tmp_path / "student")
    predicted = jmt.load(student).annotate([word] for word in tags)
    assert [sentence.tags["pos"][0] for sentence in predicted] == [*tags.values()]


@pytest.mark.parametrize("epoch", [1, 3])
def test_resuming_is_exact_and_needs_no_new_labels(
    student, train, interrupt, outcome, tmp_path, monkeypatch, epoch
):
    whole, broken = train(student, tmp_path / "whole"), interrupt(student, tmp_path / "run", epoch)
    monkeypatch.setattr(distillation, "load", lambda *_, **__: pytest.fail("it was asked again"))
    assert outcome(train(student, broken, resume=True)) == outcome(whole)
    assert not list(tmp_path.glob("*/taught.jsonl"))


def test_changed_text_is_labelled_anew_before_a_checkpoint_and_refused_after(
    student, train, interrupt, outcome, tmp_path
):
    early, late = (interrupt(student, tmp_path / str(epoch), epoch) for epoch in (1, 2))
    (tmp_path / "text.txt").write_text(TEXT.replace("Cows", "Hens"))
    assert outcome(train(student, early, resume=True)) == outcome(train(student, tmp_path / "new"))
    with pytest.raises(UserError, match="data has changed"):
        train(student, late, resume=True)


def test_a_model_learns_from_an_exported_teacher(tiny_config, model_folder, slices, tmp_path):
    course = (
        f"distillation={{teacher: {model_folder}, text: {slices / 'dev.conllu'}, passes: 0.05}}"
    )
    fewer = [f"tasks.{name}=null" for name in ("upos", "pos", "relatedness", "entailment")]
    jmt.train(tiny_config, tmp_path, overrides=[course, "training.epochs=1", *fewer], device="cpu")
    losses = json.loads((tmp_path / "metrics.jsonl").read_text())["loss"]
    assert list(losses) == ["(taught sentences)", "chunk", "dependency"]


OTHER_TAGS = [{"words": ["a"], "tags": {"pos": ["X"]}}]
AS_CLASSES = [{"first": "a", "second": "b", "labels": {"near": f"{n / 5:g}"}} for n in range(6)]


@pytest.mark.parametrize(
    ("name", "task", "cause"),
    [
        ("other", {"train": [{"words": ["a"], "tags": {"other": ["N"]}}]}, "no task to teach"),
        ("pos", {"train": OTHER_TAGS}, "its pos has other labels"),
        ("near", {"type": "classification", "train": AS_CLASSES}, "its near has other labels"),
    ],
)
def test_a_teacher_of_other_tasks_is_refused(student, train, tmp_path, name, task, cause):
    with pytest.raises(UserError, match=rf"^distillation\.teacher: .*{cause}"):
        train(student | {"tasks": {name: {"type": "tagging"} | task}}, tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("name", ["model.json", "weights.safetensors"])
def test_a_teacher_that_is_not_whole_is_refused(student, teacher, train, tmp_path, name):
    copy = shutil.copytree(teacher, tmp_path / "copy", ignore=shutil.ignore_patterns(name))
    with pytest.raises(UserError, match=rf"^distillation\.teacher: .*{name}"):
        train(student | {"distillation": {"teacher": str(copy)}}, tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("key", ["text", "corpora"])
def test_missing_text_is_named(student, train, tmp_path, key):
    student["distillation"][key] = ["absent"]
    with pytest.raises(UserError, match="absent"):
        train(student, tmp_path / "run")
