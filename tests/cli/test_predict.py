import io
import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import Thread, Timer

import pytest
from udtools.validator import Validator

SENTENCE_KEYS = {"words", "tags", "heads", "relations"}
INPUTS = {
    "text": ("in.txt", "Dogs bark\n\nCats sleep\n"),
    "lines": (None, "Dogs bark\nCats sleep\n"),
    "columns": ("in.conll", "Dogs X\nbark X\n\nCats X\nsleep X\n"),
    "conllu": (
        "in.conllu",
        "1\tDogs{0}\n2\tbark{0}\n\n1\tCats{0}\n2\tsleep{0}\n\n".format("\t_" * 8),
    ),
    "pairs": ("in.tsv", "premise\thypothesis\nDogs bark\tCats sleep\n"),
}
ODD_TEXT = (
    "Cafe\u0301 <b>&amp; 日本語\u3000🙂 a\u00a0b\tc\u2028d _ # x\u200by.\r\n\r\n  Don't\x0bstop"
)


@pytest.fixture
def predict(cli, model_folder):
    return partial(cli, "predict", "--model", model_folder)


def records(result):
    assert (result.status, result.err) == (0, "")
    return [json.loads(line) for line in result.out.split("\n")[:-1]]


def test_jsonl_holds_what_the_api_returns(predict, model):
    text = "The dog didn't bark. Cats sleep!"
    found = records(predict("--text", text, "--output", "jsonl"))
    expected = [{key: getattr(sentence, key) for key in SENTENCE_KEYS} for sentence in model(text)]
    assert [{key: record[key] for key in SENTENCE_KEYS} for record in found] == expected


def test_two_texts_are_a_pair(predict, model):
    (record,) = records(predict("--text", "Dogs bark", "--text", "No", "--output", "jsonl"))
    pair = model.compare("Dogs bark", "No")
    assert record["first"].keys() >= SENTENCE_KEYS and record["second"]["words"] == ["No"]
    assert record["scores"] == pytest.approx(pair.scores, abs=0.01)
    assert record["labels"] == pair.labels


@pytest.mark.parametrize("output", ["table", "conllu", "jsonl", "html"])
@pytest.mark.parametrize("kind", INPUTS)
def test_any_input_goes_to_any_output_from_a_pipe_as_from_a_file(predict, kind, output):
    name, content = INPUTS[kind]
    piped = predict("-", "--input", kind, "--output", output, stdin=content)
    assert (piped.status, piped.err) == (0, "")
    assert all(word in piped.out for word in ("Dogs", "bark", "Cats", "sleep", "root"))
    if name:
        Path(name).write_text(content)
        assert predict(name, "--output", output) == piped


@pytest.mark.parametrize("output", ["table", "conllu", "jsonl"])
def test_empty_text_gives_empty_output(predict, output):
    assert predict("--text", "", "--output", output) == (0, "", "")
    assert predict("--output", output, stdin=" \n") == (0, "", "")


def test_an_empty_line_keeps_its_place(predict):
    found = records(predict("--input", "lines", "--output", "jsonl", stdin="Go\n\nStop\n"))
    assert [record["words"] for record in found] == [["Go"], [], ["Stop"]]


def test_chosen_tasks_and_vectors(predict):
    (record,) = records(predict("--text", "Go", "--task", "pos", "--vectors", "--output", "jsonl"))
    assert list(record["tags"]) == ["pos"]
    assert not record.get("heads") and len(record["vector"]) > 1


@pytest.mark.parametrize("source", ["text", "lines", "test.conllu", "test.pairs.tsv"])
def test_conllu_output_is_valid_at_level_2(predict, slices, source):
    arguments = [slices / source] if "." in source else ["--input", source]
    status, out, _ = predict(*arguments, "--output", "conllu", stdin=ODD_TEXT)
    report = io.StringIO()
    state = Validator(lang="ud", level=2, output=report).validate_file_handle(io.StringIO(out))
    assert status == 0 and "\troot\t" in out
    assert state.passed(), report.getvalue()


def test_what_is_not_predicted_comes_back_unchanged(predict):
    lines = [
        "# sent_id = mine",
        "1-2\tdon't\t_\t_\t_\t_\t_\t_\t_\t_",
        "1\tdo\tdo\t_\t_\tMood=Imp\t9\tgold\t_\tNote=1",
        "2\tn't\tnot\t_\t_\t_\t_\t_\t_\t_",
        "2.1\tgo\t_\t_\t_\t_\t_\t_\t0:root\t_",
    ]
    arguments = ("--input", "conllu", "--output", "conllu", "--task", "upos")
    out = predict(*arguments, stdin="\n".join(lines)).out
    rows = [line.split("\t") for line in out.strip().split("\n") if not line.startswith("# text")]
    for row in rows[2:4]:
        assert row[3] != "_"
        row[3] = "_"
    assert list(map("\t".join, rows)) == lines


def test_markup_stays_text(predict):
    out = predict("--input", "columns", "--output", "html", stdin="<script>\n&\n").out
    assert "&lt;script&gt;" in out and "<script" not in out


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        ("absent.txt", "", "absent.txt"),
        (". --input lines", "", "directory"),
        ("--task chunks", "", "'chunks'"),
        ("--task entailment --text Go", "", "pair"),
        ("--text a --text b --text c", "", "--text"),
        ("in.txt --text a", "", "--text"),
        ("--text a --input conllu", "", "--input"),
        ("--text a --vectors", "", "--vectors"),
        ("--input lines", b"caf\xe9\n", "line 1"),
        pytest.param("--input columns", "\n\n" + "a\n" * 2001, "line 3", id="too long"),
    ],
)
def test_a_mistake_is_named(refusal, model_folder, arguments, stdin, cause):
    assert cause in refusal("predict", "--model", model_folder, *arguments.split(), stdin=stdin)


def test_a_truncated_model_is_refused(refusal, model_folder):
    os.truncate(shutil.copytree(model_folder, Path("copy")) / "sentences.onnx", 1000)
    assert "sentences.onnx" in refusal("predict", "--model", "copy", "--text", "Go")


@contextmanager
def piped(model_folder, *arguments):
    """The real command between pipes, in a locale without Unicode. It is killed if it hangs."""
    command = [sys.executable, "-m", "jmt", "predict", "--model", model_folder, *arguments]
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, env=environment, **pipes) as process:
        watchdog = Timer(120, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def test_output_comes_before_the_input_ends(model_folder):
    with piped(model_folder, "--input", "lines", "--output", "jsonl") as process:
        for word in ("Café", "日本"):
            process.stdin.write(f"{word}\n".encode())
            assert json.loads(process.stdout.readline())["words"] == [word]
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("is_endless", [True, False], ids=["endless input", "waiting input"])
def test_a_reader_that_leaves_ends_it_quietly(model_folder, is_endless):
    def feed():
        with suppress(BrokenPipeError, ValueError):
            process.stdin.write(b"Dogs bark .\n")
            while is_endless:
                process.stdin.write(b"Dogs bark .\n" * 100)

    with piped(model_folder, "--input", "lines", "--output", "jsonl") as process:
        process.stdin.write(b"First\n")
        assert b"First" in process.stdout.readline()
        process.stdout.close()
        Thread(target=feed, daemon=True).start()
        assert process.stderr.read() == b""
        assert process.wait() in (0, 1, 141)


@pytest.mark.parametrize("columns", [["the review"], ["the claim", "the reply"]])
def test_a_table_may_name_its_sentences_as_in_training(cli, tmp_path, columns):
    rows = [["text", *columns, "label"]]
    rows += [["other", *(f"{name[4:]} {at}" for name in columns), "ab"[at % 2]] for at in range(4)]
    (tmp_path / "own.csv").write_text("\n".join(map(",".join, rows)))
    (tmp_path / "usual.csv").write_text("text,hypothesis\nusual 0,usual 1")
    task = {"type": "classification", "train": "own.csv"}
    task |= dict(zip(("text_column", "second_column"), columns, strict=False))
    config = {"tasks": {"kind": task}, "encoder": {"units": 4}, "training": {"epochs": 1}}
    (tmp_path / "own.yaml").write_text(json.dumps(config))
    assert cli("train", "own.yaml").status == 0
    (tmp_path / "turned.tsv").write_text("\n".join("\t".join(row[-2:0:-1]) for row in rows))
    own = columns[0][4:]
    for file, word in (("own.csv", own), ("turned.tsv", own), ("usual.csv", "usual")):
        first = json.loads(cli("predict", file, "--output", "jsonl").out.splitlines()[0])
        assert first.get("first", first)["words"] == [word, "0"]
