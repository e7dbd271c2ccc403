"""The published study: its pages follow from its record, and its corpora's overlaps are found."""

import json
import os
from pathlib import Path

import pytest

from jmt.config.loading import load_config
from jmt.corpus.catalogue import find_corpus
from jmt.studies.pairs.heat_map import heat_map
from jmt.studies.pairs.overlap import fingerprint
from jmt.studies.pairs.page import pairs_markdown
from jmt.tasks.data import read_file
from jmt.tasks.registry import task_settings

RESULTS = Path(__file__).parents[2] / "results" / "pairs"


def test_the_pages_are_those_of_the_record():
    record = json.loads((RESULTS / "pairs.json").read_text("utf-8"))
    assert record["names"] == list(load_config("pairs").tasks)
    assert (RESULTS / "pairs.svg").read_text("utf-8") == heat_map(record)
    markdown = pairs_markdown(record, record["hardware"], "pairs.svg")
    assert (RESULTS / "pairs.md").read_text("utf-8") == markdown


def fingerprints(task):
    settings = task_settings(task, load_config("pairs").tasks[task])
    corpus = find_corpus(settings.corpus)
    if not (os.environ.get("JMT_DATA") and corpus.on_disk):
        pytest.skip(f"{corpus.name} is not in JMT_DATA")
    files = corpus.splits.values()
    return [fingerprint(own) for path in files for own in read_file(task, settings, path)]


def test_all_but_three_reviews_of_streusle_are_recognised_in_ewt():
    ewt = set(fingerprints("upos"))
    assert sum(own not in ewt for own in fingerprints("mwe")) == 3
