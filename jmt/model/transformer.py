"""A pretrained transformer as an embedding: one vector for each word, in its context."""

import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from jmt.config.embeddings import Transformer
from jmt.errors import UserError
from jmt.extras import require_extra
from jmt.features.batching import cut_batches
from jmt.features.lexicons import WordPieces
from jmt.files import reading
from jmt.model.embeddings import PRETRAINED_SIZE, WORD_ARRAYS
from jmt.model.feature_cache import FeatureCache, Pieces

_LONGEST_WINDOW = 512
_BATCH_PIECES = 1024
_CODE_KEYS = ("architectures", "auto_map", "tokenizer_class")
"""The keys of an encoder's ``config.json`` that name Python classes."""


class Window(NamedTuple):
    """Pieces that the encoder reads together, and those among them whose states are kept."""

    number: int
    pieces: list[int]
    kept: slice


class TransformerEmbedding(nn.Module):
    """Its vectors are standardized, since a few of a transformer's dimensions dwarf the others."""

    reads = (*WORD_ARRAYS, "lengths")
    mean: Tensor
    scale: Tensor

    def __init__(self, settings: Transformer, lexicon: WordPieces) -> None:
        super().__init__()
        library = _import_transformers()
        self.settings = settings
        architecture = library.AutoConfig.for_model(**settings.architecture)
        encoder = library.AutoModel.from_config(architecture, trust_remote_code=False)
        self.encoder = encoder.float().requires_grad_(False)
        for layer in self._layers()[::-1][: settings.tuned_layers]:
            layer.requires_grad_(True)
        self.width = architecture.hidden_size * (2 if settings.reads_pairs else 1)
        self.register_buffer("mean", torch.zeros(self.width))
        self.register_buffer("scale", torch.ones(self.width))
        self.cache: FeatureCache | None = None
        self._opening, self._closing = lexicon.marks()
        self._separator = lexicon.marks(of_pair=True)[1] if settings.reads_pairs else []
        self._has_segments = (
            lexicon.has_segments and getattr(architecture, "type_vocab_size", 0) > 1
        )
        places = getattr(architecture, "max_position_embeddings", _LONGEST_WINDOW + 2)
        # Some encoders keep two of their places for padding.
        self._window = min(places - 2, _LONGEST_WINDOW) - len(self._opening + self._closing)

    def forward(
        self, rows: Tensor, owners: Tensor, counts: Tensor, words: Tensor, lengths: Tensor
    ) -> Tensor:
        """Map the arrays of ``jmt.features.batching`` to (rows, words, width)."""
        distinct = [pieces.tolist() for pieces in rows.cpu().split(counts.tolist())]
        sentences = [
            [distinct[word] for word in row[:length]]
            for row, length in zip(words.tolist(), lengths.tolist(), strict=True)
        ]
        states = pad_sequence(self._read(sentences), batch_first=True)
        return (states.to(self.mean) - self.mean) * self.scale

    def encode(self, sentences: Sequence[Pieces]) -> list[Tensor]:
        """(words, width) for each sentence: the mean over the chosen layers and a word's pieces."""
        spans = [span for sentence in sentences for span in self._spans([*chain(*sentence)])]
        windows = [Window(number, *span) for number, span in enumerate(spans)]
        kept = {}
        for batch in cut_batches(windows, _BATCH_PIECES, size=lambda window: len(window.pieces)):
            for window, states in zip(batch, self._run(batch), strict=True):
                kept[window.number] = states[len(self._opening) :][window.kept]
        pieces = torch.cat([kept[window.number] for window in windows])
        counts = torch.tensor([len(word) for word in chain(*sentences)], device=pieces.device)
        places, starts = torch.arange(len(pieces), device=pieces.device), counts.cumsum(0) - counts
        words = functional.embedding_bag(places, pieces, starts, mode="mean")
        return list(words.split([len(sentence) for sentence in sentences]))

    def train(self, mode: bool = True) -> "TransformerEmbedding":
        """A frozen encoder has no dropout."""
        super().train(mode)
        self.encoder.train(mode and self.settings.tuned_layers > 0)
        return self

    @torch.no_grad()
    def fill(self, folder: Path, sample: Sequence[Pieces]) -> None:
        """Load the pretrained weights, and measure the vectors of some sentences."""
        with reading(folder / "model.safetensors"):
            pretrained, report = type(self.encoder).from_pretrained(
                folder, config=self.encoder.config, use_safetensors=True, output_loading_info=True
            )
            if missing := [name for name in report["missing_keys"] if _is_used(name)]:
                raise ValueError(f"it lacks {min(missing)}")
        self.encoder.load_state_dict(pretrained.state_dict())
        self.eval()
        vectors = torch.cat(self._read(sample))
        self.mean.copy_(vectors.mean(dim=0))
        self.scale.copy_(PRETRAINED_SIZE / vectors.std(dim=0, correction=0).clamp(min=1e-3))

    def start_caching(self, file: str | None) -> FeatureCache:
        """From now on, compute each sentence's vectors only once.

        An encoder is known by its weights in half precision, which saving a model leaves unchanged.
        """
        checksum = 0
        for name, tensor in self.encoder.state_dict().items():
            if _is_used(name):
                checksum = zlib.crc32(tensor.half().cpu().contiguous().numpy().data, checksum)
        self.cache = FeatureCache(file, f"{checksum} {self.settings.layers}")
        return self.cache

    def _read(self, rows: Sequence[Pieces]) -> list[Tensor]:
        """(words, width) for each row.

        A pair is read both ways round, so that swapping its sentences only swaps their vectors:
        a word has its states from before the other sentence, and from after it.
        """
        encode = partial(self.cache.fetch, encode=self.encode) if self.cache else self.encode
        if not self.settings.reads_pairs:
            return encode(rows)
        texts = encode([[*row, self._separator, *rows[at ^ 1]] for at, row in enumerate(rows)])
        texts = [states.float() for states in texts]  # Autocast cannot join a cache's halves.
        return [
            torch.cat([texts[at][: len(row)], texts[at ^ 1][-len(row) :]], dim=-1)
            for at, row in enumerate(rows)
        ]

    def _spans(self, pieces: list[int]) -> Iterator[tuple[list[int], slice]]:
        """Windows overlap, so that each piece has a quarter of one as context on either side."""
        margin, done = self._window // 4, 0
        while done < len(pieces):
            start = max(min(done - margin, len(pieces) - self._window), 0)
            end = min(start + self._window, len(pieces))
            last = end if end == len(pieces) else end - margin
            yield pieces[start:end], slice(done - start, last - start)
            done = last

    def _run(self, windows: Sequence[Window]) -> Tensor:
        """(windows, pieces, width)."""
        tensor = partial(torch.tensor, device=self.mean.device)
        rows = [tensor([*self._opening, *window.pieces, *self._closing]) for window in windows]
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        pieces = pad_sequence(rows, batch_first=True)
        inputs = {"input_ids": pieces, "attention_mask": mask}
        if self._separator and self._has_segments:
            separates = (pieces == self._separator[-1]).long()
            inputs["token_type_ids"] = (separates.cumsum(dim=1) - separates).clamp(max=1)
        outputs = self.encoder(**inputs, output_hidden_states=True)
        first, last = self.settings.layers or (0, 0)
        return torch.stack(outputs.hidden_states[first : last + 1]).float().mean(dim=0)

    def _layers(self) -> list[nn.Module]:
        depth = self.encoder.config.num_hidden_layers
        stacks = (part for part in self.encoder.modules() if isinstance(part, nn.ModuleList))
        return list(next((stack for stack in stacks if len(stack) == depth), [self.encoder]))


def describe_encoder(key: str, settings: Transformer, folder: Path) -> Transformer:
    """Spell out the layers to average, and the architecture up to the last of them."""
    with reading(folder / "config.json"):
        architecture = _import_transformers().AutoConfig.from_pretrained(
            folder, trust_remote_code=False
        )
    if architecture.is_encoder_decoder or not hasattr(architecture, "num_hidden_layers"):
        raise UserError(f"{key}.source: {settings.source} is not an encoder alone")
    depth = architecture.num_hidden_layers
    first, last = settings.layers or (round(0.4 * depth), round(0.75 * depth))
    if not (first <= last and 1 <= last <= depth):
        raise UserError(f"{key}.layers: expected a first and a last layer, from 0 up to {depth}")
    if settings.tuned_layers > last:
        raise UserError(f"{key}.tuned_layers: only {last} layers are in use")
    architecture.num_hidden_layers = last
    values = {
        name: value for name, value in architecture.to_diff_dict().items() if name not in _CODE_KEYS
    }
    if "layer_types" in values:
        values["layer_types"] = values["layer_types"][:last]
    return settings.model_copy(update={"layers": (first, last), "architecture": values})


def _is_used(weight: str) -> bool:
    """The pooler is not. Where a source lacks it, it is drawn at random."""
    return "pooler" not in weight


def _import_transformers() -> Any:
    require_extra("transformer")
    import transformers

    transformers.logging.set_verbosity_error()  # It would list every layer that is left out.
    transformers.logging.disable_progress_bar()
    return transformers
