import json
from pathlib import Path

import pytest
import yaml

TEXT = "the cat sat on the mat\nthe dog sat on the rug\n" * 20


def test_it_trains_from_standard_input_and_scores_what_it_saved(cli):
    status, out, _ = cli("vectors", "-", "--width", 8, stdin=TEXT)
    assert status == 0
    assert all(Path(own["file"]).exists() for own in yaml.safe_load(out)["embeddings"].values())

    Path("[b]pairs").write_text("cat dog 9\ncats mat 3\nzzz rug 1\n")
    Path("questions").write_text("cat mat dog zzz\n")
    sets = ("--similarity", "[b]pairs", "--analogies", "questions")
    for path, covered in {"runs/vectors": 2, "runs/vectors/word.txt": 1}.items():
        (scores,) = json.loads(cli("vectors", "--evaluate", path, *sets, "--json").out).values()
        assert scores["[b]pairs"]["covered"] == covered
        assert scores["questions"] == {"accuracy": None, "covered": 0, "questions": 1}
    assert "[b]pairs" in cli("vectors", "-", "--out", "again", *sets, stdin=TEXT).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give either text files"),
        (["text.txt", "--evaluate", "text.txt"], "give either text files"),
        (["text.txt", "lost.txt"], "lost.txt: no such file"),
        (["text.txt", "empty.txt"], "empty.txt: no line has two words"),
        (["latin.txt"], "latin.txt, line 2: the text is not valid UTF-8"),
        (["text.txt", "--out", "."], "never overwritten"),
        (["text.txt", "--out", "empty.txt"], "it is a file"),
        (["text.txt", "--similarity", "text.txt"], "text.txt, line 1: expected two words"),
        (["text.txt", "--json"], "add --similarity"),
        (["text.txt", "--sample", "nan"], "--sample"),
        (["text.txt", "--window", 2**40], "--window"),
        (["text.txt", "--negatives", 2**40], "--negatives"),
        (["text.txt", "--width", 2**40], "--width"),
        (["--evaluate", "lost"], "lost: no such file"),
        (["--evaluate", "empty.txt", "--similarity", "pairs.txt"], "it has no vectors"),
        (["--evaluate", "text.txt", "--similarity", "pairs.txt"], "line 1: expected a word"),
    ],
)
def test_mistakes_are_refused_before_training(refusal, arguments, message):
    files = {"text": TEXT, "empty": "", "latin": "a b\ncafé", "pairs": "a b 1\nc d 2"}
    for name, content in files.items():
        Path(f"{name}.txt").write_bytes(content.encode("latin-1"))
    assert message in refusal("vectors", *arguments)
    assert not Path("runs/vectors/word.txt").exists()
