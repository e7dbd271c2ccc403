import json

import pytest
from seqeval.metrics import f1_score

from jmt.corpus.spans import find_spans, mark_spans


def columns(path):
    """The gold and the predicted tags of each sentence."""
    blocks = path.read_text(encoding="utf-8").strip("\n").split("\n\n")
    sentences = [[line.split(" ") for line in block.split("\n")] for block in blocks]
    assert {len(row) for rows in sentences for row in rows} == {3}
    return [[[row[at] for row in rows] for rows in sentences] for at in (1, 2)]


def token_f1(gold, predicted):
    right = wanted = found = 0
    for truths, guesses in zip(gold, predicted, strict=True):
        for truth, guess in zip(truths, guesses, strict=True):
            wanted += truth != "O"
            found += guess != "O"
            right += truth == guess and truth != "O"
    precision, recall = right / found, right / wanted
    return 2 * precision * recall / (precision + recall)


def test_each_taggers_file_gives_its_scores(cli, model_folder, tmp_path):
    scores = json.loads(
        cli("evaluate", "--model", model_folder, "--json", "--conlleval", "a/b").out
    )
    names = {path.name for path in (tmp_path / "a/b").iterdir()}
    assert names == {f"{task}.test.output" for task in ("upos", "pos", "chunk")}
    sides = columns(tmp_path / "a/b/chunk.test.output")
    assert 0 < f1_score(*sides) == pytest.approx(scores["chunk"]["f1"])
    assert token_f1(*sides) == pytest.approx(scores["chunk"]["token_f1"])


def test_gold_in_bilou_with_gaps_and_spaces_gives_them_too(cli, model_folder, data, tmp_path):
    text = ""
    for sentence in data["chunk"].train[:20]:
        tags = mark_spans(find_spans(sentence.tags["chunk"]), len(sentence.words), mark_ends=True)
        tags = [tag.replace("E-", "L-").replace("S-", "U-") for tag in tags]
        rows = [*zip(sentence.words, tags, strict=True), ("New York", "U-NP")]
        rows[1] = (rows[1][0], "")
        text += "".join(f"{word}\t{tag}\n" for word, tag in rows) + "\n"
    (tmp_path / "own.txt").write_text(text, encoding="utf-8")
    arguments = ["--task", "chunk", "--data", "own.txt", "--json", "--conlleval", "."]
    scores = json.loads(cli("evaluate", "--model", model_folder, *arguments).out)["chunk"]
    sides = columns(tmp_path / "chunk.own.txt.output")
    assert 0 < f1_score(*sides) == pytest.approx(scores["f1"])
    assert token_f1(*sides) == pytest.approx(scores["token_f1"])


def test_each_frame_is_a_sentence_of_its_own(cli, given_folder, toy_files, toy, tmp_path):
    spoiled = (toy_files / "toy.metal").read_text().replace("A1", "O").replace("A2", "A3")
    (tmp_path / "own").write_text(spoiled)
    arguments = ["--task", "roles", "--data", "own", "--json", "--labels", "--conlleval", "."]
    scores = json.loads(cli("evaluate", "--model", given_folder, *arguments).out)["roles"]
    sides = columns(tmp_path / "roles.own.output")
    assert len(sides[0]) == sum(len(sentence.frames["roles"]) for sentence in toy)
    assert 1 > token_f1(*sides) == pytest.approx(scores["token_f1"])
