"""Small slices of the bundled sample, tiny configs on them, and one tiny trained model."""

import random
from functools import cache

import pytest
import torch
import yaml

import jmt
from jmt.bundled import DATA
from jmt.config.loading import load_config
from jmt.corpus.sentence import Frame, Sentence
from jmt.training.preparation import build_network, load_data

torch.set_num_threads(1)

SIZES = {"train": 150, "dev": 12, "test": 12}
MOST_LINES = 16


@pytest.fixture(scope="session")
def slices(tmp_path_factory):
    """A folder with a few short examples from each of the sample's files, under the same names."""
    folder = tmp_path_factory.mktemp("slices")
    for split, size in SIZES.items():
        for kind, end in (("conllu", "\n\n"), ("chunks.txt", "\n\n"), ("pairs.tsv", "\n")):
            text = (DATA / "sample" / f"{split}.{kind}").read_text(encoding="utf-8")
            items = [item for item in text.split(end) if item.count("\n") < MOST_LINES]
            kept = items[: size + (kind == "pairs.tsv")]
            (folder / f"{split}.{kind}").write_text(end.join(kept) + end, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def files(slices):
    """The keys that point each of the six tasks at its slice."""

    def splits(kind):
        return {split: str(slices / f"{split}.{kind}") for split in SIZES}

    return {
        "upos": splits("conllu") | {"column": "upos"},
        "pos": splits("conllu") | {"column": "xpos"},
        "chunk": splits("chunks.txt"),
        "dependency": splits("conllu"),
        "relatedness": splits("pairs.tsv") | {"column": "relatedness_score"},
        "entailment": splits("pairs.tsv") | {"column": "entailment_judgment"},
    }


@pytest.fixture(scope="session")
def tiny_config(files, tmp_path_factory):
    """The path of ``tiny.yaml``: six tasks with the default parts, only narrow."""
    kinds = {
        "upos": {"type": "tagging"},
        "pos": {"type": "tagging"},
        "chunk": {"type": "tagging"},
        "dependency": {"type": "dependency", "arc_width": 16, "hidden": [16]},
        "relatedness": {"type": "similarity", "alignment": 8, "hidden": [8]},
        "entailment": {"type": "classification", "alignment": 8, "hidden": [8]},
    }
    config = {
        "embeddings": {name: {"type": name, "width": 16} for name in ("words", "affixes")},
        "encoder": {"units": 12, "input_dropout": 0.1, "vertical_dropout": 0.1},
        "tasks": {name: kinds[name] | files[name] for name in kinds},
        "training": {"epochs": 2, "batch_size": 10, "learning_rate": 0.02, "precision": "float32"},
        "export": "int8",
    }
    path = tmp_path_factory.mktemp("configs") / "tiny.yaml"
    path.write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def model_folder(tiny_config, tmp_path_factory):
    """A finished run. Tests that change it work on a copy."""
    folder = tmp_path_factory.mktemp("runs") / "tiny"
    jmt.train(tiny_config, out=folder, device="cpu")
    return folder


@pytest.fixture(scope="session")
def model(model_folder):
    return jmt.load(model_folder, threads=1)


@pytest.fixture(scope="session")
def data(tiny_config):
    """The train, dev and test examples of each task."""
    return load_data(load_config(tiny_config))


@pytest.fixture(scope="session")
def paper_config(files):
    """Make ``configs/paper.yaml`` on the slices, with overrides; narrow unless ``shrunk=False``."""
    names = ("pos", "chunk", "dependency", "relatedness", "entailment")
    tasks = {name: files[name] | {"corpus": None} for name in names}
    narrow = ["embeddings.words.width=6", "embeddings.characters.width=4", "encoder.units=5"]
    narrow += [f"tasks.{name}.label_width=3" for name in names]
    narrow += [f"tasks.{name}.hidden=[7]" for name in names]

    @cache
    def paper_config(*overrides, shrunk=True):
        changes = [*(narrow if shrunk else ()), "training.precision=float32", *overrides]
        return load_config({"extends": "paper", "tasks": tasks}, changes)

    return paper_config


@pytest.fixture(scope="session")
def build(data):
    """Make a config's untrained network. ``stirred`` replaces every weight with a random one."""

    def build(config, stirred=False):
        network = build_network(config, {name: data[name] for name in config.tasks})
        for parameter in network.parameters() if stirred else ():
            torch.nn.init.normal_(parameter, std=0.4)
        return network.eval()

    return build


NOUNS = ["dogs", "cats", "mice", "owls"]
OBJECT_ROLES = {"see": "A1", "help": "A2"}


def _toy_sentence(generator):
    """Clauses of noun, verb and noun. A noun's role depends on which verb is asked about."""
    clauses = generator.randint(1, 3)
    words, heads = [], []
    for verb in range(2, 3 * clauses, 3):
        words += [generator.choice(each) for each in (NOUNS, list(OBJECT_ROLES), NOUNS)]
        heads += [verb, 0 if verb == 2 else 2, verb]
    tags = ["NOUN", "VERB", "NOUN"] * clauses
    relations = ["nsubj", "root", "obj"] + ["nsubj", "conj", "obj"] * (clauses - 1)
    frames = []
    for verb in range(2, 3 * clauses, 3):
        labels = ["O"] * len(words)
        labels[verb - 2], labels[verb] = "A0", OBJECT_ROLES[words[verb - 1]]
        frames.append(Frame([verb] * len(words), labels))
    return Sentence(
        words,
        {"upos": tags, "predicates": ["O", "B-P", "O"] * clauses},
        heads,
        relations,
        frames={"roles": frames},
        features={"tag": tags},
    )


@pytest.fixture(scope="session")
def toy():
    """Sentences of a toy language, with tags, a tree, frames and a feature."""
    generator = random.Random(0)
    return [_toy_sentence(generator) for _ in range(60)]


@pytest.fixture(scope="session")
def toy_files(toy, tmp_path_factory):
    """The same as ``toy.conllu``, with predicates, and as ``toy.metal`` in the full format."""
    conllu = metal = ""
    for sentence in toy:
        frames = sentence.frames["roles"]
        for at, (word, tag) in enumerate(zip(sentence.words, sentence.tags["upos"], strict=True)):
            tree = [sentence.heads[at], sentence.relations[at], "_", "_"]
            roles = [frame.labels[at].replace("O", "_") for frame in frames]
            row = [at + 1, word, "_", tag, "_", "_", *tree, word if tag == "VERB" else "_", *roles]
            conllu += "\t".join(map(str, row)) + "\n"
            pairs = (f"{frame.labels[at]} {frame.predicate - 1}" for frame in frames)
            metal += f"{word}\t{tag} O {' '.join(pairs)}\n"
        conllu, metal = conllu + "\n", metal + "\n"
    folder = tmp_path_factory.mktemp("toy")
    (folder / "toy.conllu").write_text(conllu)
    (folder / "toy.metal").write_text(metal)
    return folder


def _train_toy(folder, embeddings, layers, tasks):
    config = {
        "embeddings": {"words": {"type": "words", "width": 16, "initial_range": 1}, **embeddings},
        "encoder": {"type": "lstm", "units": 8, "input_dropout": 0, "vertical_dropout": 0},
        "layers": layers,
        "tasks": {name: task | {"dropout": 0} for name, task in tasks.items()},
        "training": {"epochs": 5, "rounds": 1, "batch_size": 6, "learning_rate": 0.02}
        | {"precision": "float32", "averaging": 0, "delta": 0},
    }
    jmt.train(config, out=folder, device="cpu")
    return folder


@pytest.fixture(scope="session")
def supplied_folder(toy_files):
    """A run whose own tasks supply its feature, its predicates and its tree."""
    data = dict.fromkeys(SIZES, str(toy_files / "toy.conllu"))
    low = data | {"layer": "low"}
    marks = {"column": 11, "label_map": {"_": "O"}, "other_label": "B-P"}
    roles = {"predicate_column": 11, "heads_from": "predicates", "features": {"tag": "upos"}}
    return _train_toy(
        toy_files / "supplied",
        {"tag": {"type": "feature", "task": "upos", "width": 4}, "mark": {"type": "predicate"}},
        {"low": {"inputs": ["words"]}, "roles": {"inputs": ["words", "tag", "mark"]}},
        {
            "upos": {"type": "tagging", **low},
            "predicates": {"type": "tagging", **low, **marks},
            "dependency": {"type": "dependency", **low, "arc_width": 8, "hidden": [64]},
            "links": {"type": "dual", **low, "heads_from": "dependency", "hidden": [64]},
            "roles": {"type": "dual", **data, **roles, "hidden": [64]},
        },
    )


@pytest.fixture(scope="session")
def given_folder(toy_files):
    """A run whose ``roles`` must be given a feature and heads; only its head sees the heads."""
    data = dict.fromkeys(SIZES, str(toy_files / "toy.metal"))
    return _train_toy(
        toy_files / "given",
        {"tag": {"type": "feature", "width": 4}},
        {"upos": {"inputs": ["words"]}, "roles": {"inputs": ["words", "tag"]}},
        {
            "upos": {"type": "tagging", **data, "format": "metal", "column": 2},
            "roles": {"type": "dual", **data, "features": {"tag": 2}, "hidden": [64]},
        },
    )
