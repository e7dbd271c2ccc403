"""``jmt study trees``."""

import json
from pathlib import Path

import pytest

from jmt.cli.main import app
from jmt.errors import UserError
from jmt.model.trees.actions import binarize, left_branching, right_branching
from jmt.studies.trees.brackets import bracket_f1, bracketed, induced_trees
from jmt.studies.trees.experiment import ORDERS, run_study
from jmt.studies.trees.report import page

ROOT = Path(__file__).parents[2]
PUBLISHED = ROOT / "results" / "trees"


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def run_quickly(out):
    arguments = ["study", "trees", "--quick", "--jobs", "1", "--out", str(out)]
    assert not app(arguments, standalone_mode=False)
    return read(out / "trees.json")


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    out = tmp_path_factory.mktemp("trees")
    return out, run_quickly(out)


def test_brackets_are_shown_and_scored():
    words, tree = ["A", "man", "is", "playing", "guitar"], binarize([2, 4, 4, 0, 4])
    assert bracketed(words, tree) == "((A man) (is (playing guitar)))"
    assert bracketed(["Go"], left_branching(1)) == "Go"
    assert bracket_f1([tree], [left_branching(5)]) == pytest.approx(1 / 3)
    assert bracket_f1([tree, left_branching(3)], [right_branching(5), right_branching(3)]) == 2 / 4


def test_the_quick_study_runs_every_order(quick):
    orders = quick[1]["orders"]
    assert tuple(orders) == ORDERS
    assert len({found["runs"][0]["test"]["mse"] for found in orders.values()}) == len(ORDERS)
    assert orders["left_to_right"]["runs"][0]["bracket_f1"]["left branching"] == 1
    assert orders["right_to_left"]["runs"][0]["bracket_f1"]["right branching"] == 1
    errors = {order: found["runs"][0]["test"]["mse"] for order, found in orders.items()}
    change = errors["latent"] - errors["left_to_right"]
    assert orders["latent"]["mse_change"]["value"] == pytest.approx(change, abs=1e-4)


def test_a_second_call_trains_nothing(quick):
    out, figures = quick
    before = {path: path.stat().st_mtime_ns for path in out.glob("runs/*.json")}
    assert run_quickly(out) == figures
    assert {path: path.stat().st_mtime_ns for path in out.glob("runs/*.json")} == before


def test_induced_trees_keep_the_order_of_the_sentences(quick):
    jobs = {read(path)["name"]: path.with_suffix("") for path in quick[0].glob("runs/*.json")}
    trees = induced_trees(jobs["left_to_right, seed 1"], [["a", "b"], [], ["a", "b", "c", "d"]])
    assert trees == [left_branching(2), [], left_branching(4)]
    with pytest.raises(UserError, match="has no tree"):
        induced_trees(jobs["a tiny parser"], [["a"]])


def test_without_a_parser_it_says_how_to_get_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match=r"--parser runs/english: .*jmt train english"):
        app(["study", "trees"], standalone_mode=False)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "parent"),
    [
        ([], "results"),
        (["--seeds", "3", "--parser", "runs/english", "--jobs", "1"], "results"),
        (["--seeds", "1"], "runs"),
        (["--parser", "runs/other"], "runs"),
        (["--set", "training.epochs=1"], "runs"),
    ],
)
def test_only_the_published_settings_replace_the_published_figures(options, parent, monkeypatch):
    def stop(out, *_):
        raise UserError(out.parent.name)

    monkeypatch.setattr("jmt.studies.trees.experiment.run_study", stop)
    with pytest.raises(UserError, match=f"^{parent}$"):
        app(["study", "trees", *options], standalone_mode=False)


def test_a_readme_of_the_users_own_is_not_replaced(tmp_path):
    (tmp_path / "README.md").write_text("Mine")
    with pytest.raises(UserError, match="would replace its README"):
        run_quickly(tmp_path)


@pytest.mark.parametrize(
    "change", ["encoder.tree.order=supervised", "encoder.tree=null", "tasks.relatedness.type=dual"]
)
def test_what_the_study_decides_cannot_be_set(change, tmp_path):
    with pytest.raises(UserError, match="--set"):
        run_study(tmp_path, None, quick=True, seeds=1, overrides=[change])


def test_the_published_tables_are_those_of_the_figures():
    assert (PUBLISHED / "README.md").read_text("utf-8") == page(read(PUBLISHED / "trees.json"))


def speed_rows():
    for order, uses in read(PUBLISHED / "speed.json")["words_per_cpu_second"].items():
        for use, speeds in uses.items():
            batched = speeds["batched"]
            others = [speeds.get(way) for way in ("alone", "plain loop")]
            cells = [f"{own:,} ({batched / own:.0f}× slower)" if own else "" for own in others]
            yield f"| {' | '.join([order, use, f'{batched:,}', *cells])} |"


def test_the_documented_speeds_are_those_of_the_benchmark():
    assert "\n".join(speed_rows()) in (ROOT / "docs" / "trees.md").read_text("utf-8")
