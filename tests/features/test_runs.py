import json
import os
from pathlib import Path

import pytest

from jmt.config.loading import load_config
from jmt.errors import UserError
from jmt.features.runs import RECORD, SUMMARY, choose_folder, newest_finished_run, record_of

CONFIG = load_config("sample")


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make_run(name, finished_at=None):
    folder = Path("runs", name)
    folder.mkdir(parents=True)
    (folder / RECORD).write_text(json.dumps(record_of(CONFIG)))
    if finished_at:
        (folder / SUMMARY).write_text("{}")
        os.utime(folder / SUMMARY, (finished_at, finished_at))
    return folder


def test_runs_are_numbered_and_the_last_is_resumed():
    assert choose_folder(CONFIG, None, resume=True) == Path("runs/sample")
    for name in ("sample", "sample-2", "sample-3"):
        assert choose_folder(CONFIG, None, resume=False) == Path("runs", name)
        assert make_run(name) == choose_folder(CONFIG, None, resume=True)


def test_the_newest_finished_run_is_the_default():
    make_run("unfinished")
    with pytest.raises(UserError, match="jmt train"):
        newest_finished_run()
    runs = [make_run(name, time) for name, time in (("a", 1000), ("b", 3000), ("c", 2000))]
    assert newest_finished_run() == runs[1]


@pytest.mark.parametrize(("finished_at", "hint"), [(None, "--resume"), (1, "never overwritten")])
def test_a_run_is_not_overwritten(finished_at, hint):
    with pytest.raises(UserError, match=hint):
        choose_folder(CONFIG, make_run("old", finished_at), resume=False)


@pytest.mark.parametrize("resume", [False, True])
@pytest.mark.parametrize("out", [".", "notes.txt"])
def test_other_files_are_not_overwritten(out, resume):
    Path("notes.txt").touch()
    with pytest.raises(UserError, match="--out"):
        choose_folder(CONFIG, Path(out), resume)


@pytest.mark.parametrize("override", ["training.seed=9", "tasks.pos.dropout=0.01"])
def test_resuming_with_another_config_names_the_difference(override):
    with pytest.raises(UserError, match=override.partition("=")[0]):
        choose_folder(load_config("sample", [override]), make_run("old"), resume=True)
