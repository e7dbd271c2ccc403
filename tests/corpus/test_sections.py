"""``paper-treebank`` on made-up files in the layout of a converted Penn Treebank."""

import pytest

from jmt.config.loading import load_config
from jmt.errors import UserError
from jmt.tasks.data import read_splits
from jmt.tasks.metrics import attachment_scores
from jmt.tasks.registry import task_settings

ROWS = [("``", "``", 3, "punct"), ("{}", "CD", 3, "nsubj"), ("won", "VBD", 0, "root")]
ROWS += [("$", "$", 3, "dobj"), (",", ",", 3, "punct"), ("--", ":", 3, "punct")]


def write(folder, name, coarse=lambda tag: tag):
    for section in range(25):
        path = folder / name.format(f"{section:02}")
        path.parent.mkdir(exist_ok=True)
        lines = (
            f"{at}\t{word.format(section)}\t_\t{coarse(tag)}\t{tag}\t_\t{head}\t{label}\t_\t_\n"
            for at, (word, tag, head, label) in enumerate(ROWS, 1)
        )
        path.write_text("".join(lines) + "\n")


def read(folder, task, *overrides):
    config = load_config("paper-treebank", [f"tasks.{task}.folder={folder}", *overrides])
    return read_splits(task, task_settings(task, config.tasks[task]))


@pytest.mark.parametrize("name", ["{}.conllx", "wsj_{}.conllu", "{0}/wsj_{0}01.mrg.dep"])
def test_the_splits_are_the_papers(tmp_path, name):
    write(tmp_path, name)
    (tmp_path / "README").write_text("No section.")
    wanted = {
        "pos": [[*range(19)], [19, 20, 21], [22, 23, 24]],
        "dependency": [[*range(2, 22)], [22], [23]],
    }
    for task, sections in wanted.items():
        found = [[int(sentence.words[1]) for sentence in split] for split in read(tmp_path, task)]
        assert found == sections
    assert read(tmp_path, "pos").test[0].tags["pos"] == [tag for _, tag, _, _ in ROWS]


@pytest.mark.parametrize("mark", [None, "_", ".", "PUNCT"])
def test_punctuation_is_left_out_whatever_the_coarse_tags(tmp_path, mark):
    write(tmp_path, "{}.conllx", lambda tag: mark if mark and tag in "``,:" else tag)
    gold, predicted = (read(tmp_path, "dependency").test for _ in range(2))
    predicted[0].heads = [2, 3, 0, 2, 2, 2]
    scores = attachment_scores(gold, predicted)
    assert (scores["uas"], scores["uas_no_punctuation"]) == (2 / 6, 2 / 3)


def test_mistakes_are_named(tmp_path):
    write(tmp_path, "{}.conllx")
    with pytest.raises(UserError, match="two splits share a section"):
        read(tmp_path, "pos", "tasks.pos.sections.dev=[18, 21]")
    with pytest.raises(UserError, match=r"tasks\.pos\.folder: name the folder"):
        read(tmp_path, "pos", "tasks.pos.folder=null")
    with pytest.raises(UserError, match=r"tasks\.pos\.sections: say which"):
        read(tmp_path, "pos", "tasks.pos.sections=null", "tasks.pos.sections={}")
    (tmp_path / "23.conllx").rename(tmp_path / "22.conllu")
    with pytest.raises(UserError, match="are of the same section"):
        read(tmp_path, "dependency")
    (tmp_path / "22.conllu").unlink()
    with pytest.raises(UserError, match="no file of section 23"):
        read(tmp_path, "dependency")
