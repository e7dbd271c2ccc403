"""A frozen transformer's vectors, computed once before the first epoch."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import chain

import torch

from jmt.corpus.sentence import Example
from jmt.features.batching import cut_batches
from jmt.features.topology import Part
from jmt.model.devices import mixed_precision
from jmt.model.transformer import TransformerEmbedding
from jmt.tasks.data import Splits, words_of
from jmt.training.display import track
from jmt.training.trainer import Trainer

_POOL_WORDS = 8000


@torch.no_grad()
def cache_features(trainer: Trainer, data: Mapping[str, Splits]) -> None:
    """In a fixed order, since rounding depends on the batch and a resumed run must get the same."""
    network, blueprint = trainer.network, trainer.network.blueprint
    uses = [(lesson.tasks, lesson.examples) for lesson in trainer.lessons.values()]
    uses += [([name], splits.dev) for name, splits in data.items()]
    for name in blueprint.embeddings:
        part = Part("embeddings", name)
        module, twin = network.module(part), trainer.result.module(part)
        if not isinstance(module, TransformerEmbedding) or module.settings.tuned_layers:
            continue
        twin.cache = module.start_caching(module.settings.cache)  # type: ignore[assignment]
        needed = (examples for tasks, examples in uses if part in blueprint.plan(tasks))
        texts: Iterable[Example] = chain.from_iterable(needed)
        if not module.settings.reads_pairs:
            texts = (row for example in texts for row in example.sentences)
        compute = partial(_compute, trainer, part, _distinct(texts))
        if module.settings.cache:
            trainer.group.lead_first(compute)
        else:
            compute()


def _compute(trainer: Trainer, part: Part, texts: list[Example]) -> None:
    network, pools = trainer.network, list(cut_batches(texts, _POOL_WORDS))
    for pool in track(pools, f"Computing the vectors of {part.name}", len(pools)):
        with mixed_precision(network.device, trainer.training.precision):
            network.embed(part, network.tensors(network.blueprint.featurize(pool)))


def _distinct(texts: Iterable[Example]) -> list[Example]:
    return list({words_of(text): text for text in texts}.values())
