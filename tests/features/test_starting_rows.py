"""Learned tables that start from files like the paper's ``word.txt`` and ``charNgram.txt``."""

import numpy as np
import pytest

from jmt.config.loading import load_config
from jmt.errors import UserError
from jmt.training.preparation import build_network, load_data

SENTENCES = [{"words": ["Cat", "dog", "owl", "emu"], "tags": {"pos": ["A", "B", "A", "B"]}}]


def start(tmp_path, text, **embedding):
    """Each unit's row in the untrained network."""
    (tmp_path / "vectors.txt").write_text(text)
    own = {"file": str(tmp_path / "vectors.txt"), "width": 3, "initial_range": 1e-9, **embedding}
    task = {"type": "tagging", "train": SENTENCES, "dev": SENTENCES}
    config = load_config({"embeddings": {"own": own}, "tasks": {"pos": task}})
    network = build_network(config, load_data(config))
    table = getattr(network, "embeddings/own").table
    assert table.requires_grad
    return dict(
        zip(network.blueprint.lexicons["own"].counts, table[1:].detach().numpy(), strict=True)
    )


def test_words_keep_their_geometry(tmp_path):
    rows = start(tmp_path, "Cat 9 9\ncat 0 0\ndog 3 0\nOwl 0 4\nyak 1 1\n", type="words")
    sides = [
        np.linalg.norm(rows[a] - rows[b])
        for a, b in [("cat", "dog"), ("cat", "owl"), ("dog", "owl")]
    ]
    assert np.divide(sides, sides[0]) * 3 == pytest.approx([3, 4, 5], rel=1e-4)
    assert abs(rows["emu"]).max() < 1e-8


def test_ngrams_are_found_by_the_papers_keys(tmp_path):
    text = "3gram-#BEGIN#Ca 1 0\n2gram-g#END# 0 1\n4gram-#BEGIN#owl 5 5\n1gram-C 2 2\n"
    rows = start(tmp_path, text, type="ngrams")
    started = {ngram for ngram, row in rows.items() if abs(row).max() > 1e-8}
    assert started == {"#BEGIN#Ca", "g#END#", "#BEGIN#owl"}


def test_a_file_of_the_wrong_kind_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"embeddings\.own\.file: .* none of .* '2gram-#BEGIN#C'"):
        start(tmp_path, "cat 1 2\n", type="ngrams")
    with pytest.raises(UserError, match="either this or file"):
        start(tmp_path, "cat 1 2\n", type="words", source="some/model")
