import pytest


@pytest.fixture(scope="session")
def quick_config():
    """Make a config of two taggers on three sentences in memory, which trains in a moment."""
    rows = [
        ("Dogs bark", "N V", "B-NP B-VP"),
        ("The old cat sleeps", "D A N V", "B-NP I-NP I-NP B-VP"),
        ("Feed the dogs", "V D N", "B-VP B-NP I-NP"),
    ]
    examples = [
        {"words": words.split(), "tags": {"pos": pos.split(), "chunk": chunk.split()}}
        for words, pos, chunk in rows
    ]
    task = {"type": "tagging", "train": examples, "dev": examples}

    def quick_config(**training):
        defaults = {"epochs": 3, "batch_size": 2, "learning_rate": 0.05, "precision": "float32"}
        return {
            "embeddings": {name: {"type": name, "width": 4} for name in ("words", "ngrams")},
            "encoder": {"units": 4},
            "tasks": {"pos": dict(task), "chunk": dict(task)},
            "training": defaults | training,
            "export": "float32",
        }

    return quick_config
