"""The study as a whole, on toy tasks of which one is known to help another."""

import json
import logging
import random
from collections import Counter
from xml.etree import ElementTree

import pytest
import yaml

from jmt.cli.main import app
from jmt.config.loading import load_config
from jmt.corpus.sentence import Sentence
from jmt.errors import UserError
from jmt.inference.evaluation import evaluate
from jmt.inference.model import Model
from jmt.inference.torch_backend import TorchBackend
from jmt.studies.pairs.bench import Bench
from jmt.studies.pairs.heat_map import heat_map
from jmt.studies.pairs.overlap import without_scored_sentences
from jmt.studies.pairs.page import pairs_page
from jmt.studies.pairs.recipe import shared_recipe
from jmt.studies.pairs.study import study_pairs
from jmt.tasks.data import Splits
from jmt.training.preparation import own_lessons, prepare
from jmt.training.schedule import plan_steps

CONFIG = """
embeddings: {words: {type: words, width: 8}}
encoder: {type: projection, units: 4, input_dropout: 0}
tasks:
  few:   {type: tagging, train: few.txt, dev: dev.txt, test: test.txt, dropout: 0}
  other: {type: tagging, train: other.txt, dropout: 0, passes: 3, weight: 0.1}
  many:  {type: tagging, train: many.txt, dropout: 0}
  mood:  {type: classification, train: absent.tsv}
training: {batch_size: 16, learning_rate: 0.1, epochs: 1, precision: float32}
"""


def toy_text(seed, sentences, words, letter="w"):
    """A word's number settles its tag."""
    generator = random.Random(seed)
    rows = ([generator.randrange(words) for _ in range(6)] for _ in range(sentences))
    return "".join("".join(f"{letter}{n} {'OXY'[n % 3]}\n" for n in row) + "\n" for row in rows)


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    """``few`` trains on 12 of its 30 words, and ``many`` on all. ``other`` has none of them."""
    folder = tmp_path_factory.mktemp("toy")
    texts = {
        "few": toy_text(1, 40, 12),
        "dev": toy_text(2, 40, 30),
        "test": toy_text(3, 30, 30),
        "many": toy_text(4, 90, 30) + toy_text(3, 5, 30).upper(),
        "other": toy_text(5, 60, 6, "v"),
    }
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text)
    (folder / "mine.yaml").write_text(CONFIG)
    return folder / "mine.yaml"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("out")


def study(config, out, *overrides, **options):
    options = {"steps": 25, "seeds": 2, "workers": 1, "repeats": 2, **options}
    return study_pairs(load_config(config, overrides), out, **options)


@pytest.fixture(scope="module")
def record(config, out):
    return study(config, out)


@pytest.fixture(scope="module")
def bench(config):
    return Bench(shared_recipe(load_config(config)))


def test_the_task_that_knows_more_words_helps(record, out):
    verdicts = {name: own["verdict"] for name, own in record["tasks"]["few"]["auxiliaries"].items()}
    assert verdicts == {"other": "noise", "many": "helps"}
    assert [own["scored_on"] for own in record["tasks"].values()] == ["test", "dev", "dev"]
    assert all(len(own["features"]) == 14 for own in record["tasks"].values())
    assert record["runs"] == len(list(out.glob("runs/*.json"))) == 2 * (3 + 3 + 3)
    assert record.items() <= json.loads((out / "pairs.json").read_text("utf-8")).items()


def test_one_main_task_reuses_the_runs_and_gets_a_config(record, config, out, monkeypatch):
    monkeypatch.setattr(Bench, "train", lambda *_: pytest.fail("a run was repeated"))
    whole = (out / "pairs.json").read_bytes()
    found = study(config, out, main="few")
    advice = {"ranking": ["many", "other"], "best": "many", "config": "few-with-many.yaml"}
    assert (found["advice"], found["tasks"]["few"]["scored_on"]) == (advice, "dev")
    assert (out / "pairs.json").read_bytes() == whole

    ready = out / advice["config"]
    assert "sentences of many are dev or test sentences of few" in ready.read_text()
    blueprint = prepare(load_config(ready), None).network.blueprint
    assert (list(blueprint.tasks), len(blueprint.layers)) == (["few", "many"], 1)

    ready.write_text("# Edited.")
    assert study(config, out, main="few")["advice"]["config"] == "few-with-many-2.yaml"
    assert ready.read_text() == "# Edited."


def test_the_command_says_so_if_nothing_helps(config, tmp_path, monkeypatch, capsys, caplog):
    monkeypatch.chdir(tmp_path)
    options = ["--main", "other", "--steps", "25", "--seeds", "1", "--jobs", "1"]
    with caplog.at_level(logging.INFO, "jmt"):
        app(["study", "pairs", str(config), *options], standalone_mode=False)
    (folder,) = tmp_path.glob("runs/pairs-mine-*")
    assert "No auxiliary helps other beyond noise" in capsys.readouterr().out
    assert "mood is left out" in caplog.text and "4 runs to do should take about" in caplog.text
    assert list(yaml.safe_load((folder / "other-alone.yaml").read_text())["tasks"]) == ["other"]


def test_the_quick_form_needs_only_the_sample(tmp_path, monkeypatch):
    monkeypatch.setenv("JMT_DATA", str(tmp_path / "none"))
    options = ["--quick", "--seeds", "1", "--steps", "10", "--out", str(tmp_path)]
    app(["study", "pairs", *options], standalone_mode=False)
    assert json.loads((tmp_path / "pairs.json").read_text("utf-8"))["findings"]["all"]["pairs"] == 6


@pytest.mark.parametrize(
    ("overrides", "main", "message"),
    [
        ([], "mood", "--main: there is no tagging task 'mood'"),
        (["tasks.other=null", "tasks.many=null"], None, "two or more tagging tasks.*only few"),
    ],
)
def test_mistakes_are_named(config, tmp_path, overrides, main, message):
    with pytest.raises(UserError, match=message):
        study(config, tmp_path, *overrides, main=main)


def test_a_changed_test_file_changes_the_checksum(bench, config, tmp_path):
    (tmp_path / "test.txt").write_text(toy_text(3, 30, 30).replace("X", "Y", 1))
    changed = load_config(config, [f"tasks.few.test={tmp_path / 'test.txt'}"])
    assert Bench(shared_recipe(changed)).checksum != bench.checksum


def test_a_task_takes_the_same_batches_with_any_partner(bench):
    lessons, training = own_lessons(bench.untrained(1).blueprint, bench.data), bench.config.training
    alone, joint = (
        plan_steps(training, {name: lessons[name] for name in names}, 50)
        for names in (["few"], ["other", "few"])
    )
    assert [own for own in joint if own.lesson == "few"] == alone
    assert Counter(own.lesson for own in joint) == {"few": 50, "other": 50}
    assert 15 < sum(own.lesson == "few" for own in joint[:50]) < 35
    assert (lessons["other"].pace.weight, training.delta) == (1, 0)


def test_a_run_leaves_no_trace_in_the_next(bench):
    _, first = bench.train(["few"], 5, seed=1)
    bench.train(["few", "many"], 5, seed=1)
    assert bench.train(["few"], 5, seed=1)[1] == first != bench.train(["few"], 5, seed=2)[1]


def test_the_score_is_the_token_f1_of_evaluate(bench):
    network, _ = bench.train(["few"], 10, seed=1)
    above, below = map(sum, zip(*bench.score(network, "few")["test"], strict=True))
    model = Model(network.blueprint, TorchBackend(network))
    scores = evaluate(model, {"few": bench.data["few"].test})["few"].scores
    assert 0 < above / below == scores["token_f1"] != scores["accuracy"]


def splits(*texts):
    return Splits(*([Sentence(line.split()) for line in text.split("|") if line] for text in texts))


def test_scored_sentences_leave_all_training_data_however_they_are_written():
    data = {
        "a": splits("Own dev|Kept .|:-)", "own dev", "Do n't go -LRB- to the café -RRB-|!"),
        "b": splits("don't go (to the cafe).|Kept .|!|Do go", "Dev", ""),
    }
    cleared = without_scored_sentences(data)
    assert cleared["a"] == data["a"]._replace(train=splits("Kept .|:-)", "", "").train)
    assert cleared["b"] == splits("Kept .|Do go", "Dev", "")


def test_a_task_with_no_sentences_left_is_refused():
    with pytest.raises(UserError, match=r"tasks\.b: every training sentence .* of a;"):
        without_scored_sentences({"a": splits("x", "y", ""), "b": splits("y", "z", "")})


def test_what_a_tagger_cannot_read_is_left_out():
    extra = "tasks.pos={type: tagging, corpus: twpos, features: {case: 2}}"
    config = load_config("roles", [extra, "embeddings.case={type: feature}"])
    recipe = shared_recipe(config)
    assert list(recipe["embeddings"]) == ["affixes", "pieces"] and "layers" not in recipe
    assert [own["layer"] for own in recipe["tasks"].values()] == ["predicates"] * 2
    assert not recipe["tasks"]["pos"]["features"]


def test_the_heat_map_greys_out_noise_and_names_stay_text(record):
    renamed = json.loads(json.dumps(record).replace("many", "<script>&"))
    cells = ElementTree.fromstring(heat_map(renamed)).findall(".//{*}title/..")
    fills = {cell[0].text.partition(":")[0]: cell[1].get("fill") for cell in cells}
    assert len(fills) == 9
    assert (fills["few with other"], fills["few with <script>&"]) == ("#eceef1", "#3b7dd8")
    assert "<script>" not in pairs_page(renamed, "A machine")


@pytest.mark.parametrize(("name", "main"), [("pairs.json", None), ("main-few.md", "few")])
def test_a_file_of_the_users_is_not_replaced(config, tmp_path, name, main):
    (tmp_path / name).write_text("Mine")
    with pytest.raises(UserError, match=f"would replace its {name}"):
        study_pairs(load_config(config), tmp_path, steps=10, seeds=1, main=main, workers=1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Mine"]
