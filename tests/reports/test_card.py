import pytest
from markdown_it import MarkdownIt

from jmt.config.loading import load_config
from jmt.corpus.catalogue import catalogue
from jmt.features.runs import read_summary, record_of
from jmt.reports.card import model_card

SUMMARY = {"dev": {}, "note": None, "epochs": 1, "hardware": "an abacus"}


def inline_tokens(card):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(card)
    assert "html_block" not in {block.type for block in blocks}
    return [token for block in blocks for token in block.children or ()]


def test_a_runs_card_has_its_tasks_and_scores_but_no_folders(model_folder, slices):
    card = (model_folder / "README.md").read_text(encoding="utf-8")
    accuracy = read_summary(model_folder)["dev"]["pos"]["accuracy"]
    (row,) = [
        line for line in card.splitlines() if line.startswith("| pos | tagging | train.conllu")
    ]
    assert f"{100 * accuracy:.2f}" in row
    assert slices.name not in card


def test_corpora_come_with_their_licences():
    config = load_config("english")
    texts = [token.content for token in inline_tokens(model_card(record_of(config), SUMMARY))]
    for task in config.tasks.values():
        assert catalogue()[task["corpus"]].licence in texts


def test_every_source_is_named_without_its_folder():
    values = {
        "start_from": "/secret/first",
        "embeddings": {
            "glove": {"type": "vectors", "file": "/secret/glove.txt"},
            "bert": {"type": "transformer", "source": "owner/bert", "cache": "/secret/cache"},
        },
        "tasks": {"ner": {"type": "tagging", "train": "/secret/ner.txt"}},
        "distillation": {"teacher": "/secret/teacher", "text": "/secret/news.txt"},
    }
    card = model_card(record_of(load_config(values)), SUMMARY)
    assert "secret" not in card
    for name in ("first", "glove.txt", "owner/bert", "ner.txt", "teacher", "news.txt"):
        assert name in card


@pytest.mark.parametrize("text", ["<img src=x>", "![a](b) | *c* `d` ~~e~~", "&amp; \\<b>", "# a"])
def test_a_users_text_stays_text(text):
    record = record_of(load_config({"tasks": {"ner": {"type": "tagging", "train": text}}}))
    tokens = inline_tokens(model_card(record, SUMMARY | {"note": text}))
    assert [token.content for token in tokens if token.type == "text"].count(text) == 2
    assert {token.type for token in tokens} <= {"text", "code_inline", "softbreak"}


@pytest.mark.parametrize("place", ["encoder", "tasks.pos.encoder"])
def test_the_parser_of_a_tree_is_credited(place):
    tree = f"{place}.tree={{order: supervised, parser: /secret/parser}}"
    card = model_card(record_of(load_config("sample", [tree])), SUMMARY)
    assert "trees of the model parser" in card and "secret" not in card
