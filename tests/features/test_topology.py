import pytest

from jmt.config.loading import load_config
from jmt.errors import UserError
from jmt.training.preparation import prepare

TASKS = ["pos", "chunk", "dependency", "relatedness", "entailment"]
TABLES = {"embeddings/words", "embeddings/characters"}
TWO_TAGGERS = [f"tasks.{name}=null" for name in TASKS[2:]] + ["training.select=null"]
FORK = (
    "layers={shared: {inputs: [words]}, pos: {inputs: [shared, characters]},"
    " chunk: {inputs: [shared]}}"
)


def anchored(network, task):
    return set(map(str, network.blueprint.topology.anchored(task)))


def test_the_anchored_sets_are_the_papers(paper_config, build):
    network = build(paper_config())
    added = {
        "pos": TABLES,
        "chunk": {"layers/pos", "heads/pos"},
        "dependency": {"labels/pos", "layers/chunk", "heads/chunk"},
        "relatedness": {"labels/chunk", "layers/dependency"},  # The parser's head cannot move.
        "entailment": {"layers/relatedness", "heads/relatedness"},
    }
    expected = set()
    for task in TASKS:
        expected |= added[task]
        assert anchored(network, task) == expected


def test_in_a_fork_only_what_is_shared_is_anchored(paper_config, build):
    network = build(paper_config(*TWO_TAGGERS, FORK))
    assert anchored(network, "pos") == {"embeddings/words"}
    assert anchored(network, "chunk") == {"embeddings/words", "layers/shared"}


def test_a_single_task_is_not_anchored(paper_config, build):
    assert anchored(build(paper_config(*TWO_TAGGERS, "tasks.chunk=null")), "pos") == set()


def test_a_plan_has_only_what_is_needed_and_inputs_first(paper_config, build):
    plan = build(paper_config(*TWO_TAGGERS, FORK)).blueprint.plan(["chunk"])
    expected = ["embeddings/words", "layers/shared", "layers/chunk", "heads/chunk"]
    assert list(map(str, plan)) == expected


@pytest.mark.parametrize(
    ("override", "inputs", "labels", "head_labels"),
    [
        ("ladder={}", ["chunk", "words", "characters"], ["pos", "chunk"], ["relatedness"]),
        ("ladder.shortcuts=false", ["chunk"], ["pos", "chunk"], ["relatedness"]),
        ("ladder.vertical=false", ["words", "characters"], ["pos", "chunk"], ["relatedness"]),
        ("ladder.label_embeddings=false", ["chunk", "words", "characters"], [], []),
    ],
)
def test_the_ladder_and_its_ablations(paper_config, build, override, inputs, labels, head_labels):
    blueprint = build(paper_config(override)).blueprint
    assert blueprint.layers["pos"].inputs == ["words", "characters"]
    assert blueprint.layers["dependency"].inputs == inputs
    assert blueprint.layers["entailment"].labels == labels
    assert blueprint.tasks["entailment"].settings.labels == head_labels


def test_three_heads_can_share_the_top_layer(paper_config, build):
    on_top = ["tasks.pos.layer=dependency", "tasks.chunk.layer=dependency", "encoder.depth=3"]
    blueprint = build(paper_config(*on_top, "ladder.label_embeddings=false")).blueprint
    layers = [part.name for part in blueprint.plan(TASKS[:3]) if part.kind == "layers"]
    assert layers == ["dependency"]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("layers.shared.inputs=[chunk]", r"^layers\.\w+: .*cycle.*layers\.chunk"),
        ("layers.pos.labels=[pos]", r"^(layers|tasks)\.pos: .*cycle"),
        ("layers.chunk.inputs=[sharde]", "^layers.chunk.inputs: .*'sharde'.*'shared'"),
        ("layers.chunk.labels=[ner]", "^layers.chunk.labels: .*'ner'"),
        ("layers.chunk.inputs=[]", "^layers.chunk.inputs: "),
        ("layers.chunk.unit=3", "^layers.chunk.unit: unknown key"),
        ("layers.chunk=null", "^tasks.chunk.layer: .*'chunk'"),
        ("layers.words={inputs: [characters]}", "^layers.words: "),
        ("layers.pos.type=residual", "^layers.pos: .*wide"),
        ("tasks.chunk.layer=top", "^tasks.chunk.layer: .*'top'"),
        ("tasks.chunk.labels=[pos]", "^tasks.chunk.labels: "),
        ("tasks.chunk.encoder={units: 3}", "^tasks.chunk.encoder: "),
        ("ladder.vertical=false", "^ladder: "),
    ],
)
def test_a_wrong_graph_names_its_key(paper_config, build, override, message):
    with pytest.raises(UserError, match=message):
        build(paper_config(*TWO_TAGGERS, FORK, override))


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("ladder={shortcuts: false, vertical: false}", "^ladder: "),
        ("tasks.chunk.label_width=9", "pos, chunk.*label_width"),
        ("tasks.entailment.labels=[dependency]", "^tasks.entailment.labels: .*'dependency'"),
        ("tasks.relatedness.labels=[entailment]", r"^tasks\.\w+: .*cycle"),
        ("tasks.pos.encoder={unit: 3}", "^tasks.pos.encoder.unit: unknown key"),
    ],
)
def test_a_wrong_ladder_names_its_key(paper_config, build, override, message):
    with pytest.raises(UserError, match=message):
        build(paper_config(override))


def test_a_tagger_cannot_take_the_name_of_a_parsers_results():
    example = {"words": ["Go"], "tags": {"heads": ["0"]}, "heads": [0], "relations": ["root"]}
    kinds = {"heads": "tagging", "tree": "dependency"}
    tasks = {name: {"type": kind, "train": [example]} for name, kind in kinds.items()}
    with pytest.raises(UserError, match=r"^tasks\.heads: "):
        prepare(load_config({"tasks": tasks}), None)
