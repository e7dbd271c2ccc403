"""Examples that a program hands over in memory."""

from collections.abc import Mapping
from typing import Any

from jmt.corpus.sentence import MAX_WORDS, Example, Frame, Pair, Sentence
from jmt.corpus.tokenizer import split_words
from jmt.errors import UserError


def to_example(item: Any, place: str) -> Example:
    """Take a labelled ``Sentence`` or ``Pair``, or a dict with the keys of their JSON form."""
    if isinstance(item, Mapping) and "first" in item and "second" in item:
        first, second = (to_sentence(item[side], place) for side in ("first", "second"))
        item = Pair(first, second, item.get("scores", {}), item.get("labels", {}))
    elif isinstance(item, Mapping) and ("words" in item or "text" in item):
        sentence = to_sentence(item if "words" in item else item["text"], place)
        sentence.frames = _frames(item, place)
        for key in {"tags", "heads", "relations", "labels", "scores"} & item.keys():
            setattr(sentence, key, item[key])
        item = sentence
    if not isinstance(item, Sentence | Pair):
        raise UserError(f"{place}: expected a Sentence, a Pair, or a dict with their keys")
    for key in ("tags", "labels", "scores"):
        if not isinstance(getattr(item, key, {}), Mapping):
            raise UserError(f"{place}: {key} must be a dict with an entry for each task")
    if not all(to_sentence(sentence, place).words for sentence in item.sentences):
        raise UserError(f"{place}: a sentence has no words")
    return item


def to_sentence(item: Any, place: str) -> Sentence:
    """A new sentence from one sentence's text, its words, or a ``Sentence`` or its JSON form.

    It has no labels, but keeps what is given: features, and the heads of frames.
    """
    if isinstance(item, Sentence):
        sentence = Sentence(
            item.words,
            features=item.features,
            text=item.text,
            offsets=item.offsets,
            space_before=item.space_before,
            space_after=item.space_after,
            source=item.source,
            line=item.line,
        )
        for task, frames in item.frames.items():
            sentence.frames[task] = [Frame(frame.heads) for frame in frames]
    elif isinstance(item, str):
        sentence = split_words(item)
    elif isinstance(item, Mapping):
        words = to_sentence(item.get("words"), place).words
        given = Sentence(words, frames=_frames(item, place), features=item.get("features", {}))
        if not isinstance(given.features, Mapping):
            raise UserError(f"{place}: features must be a dict with a list for each feature")
        return to_sentence(given, place)
    else:
        try:
            sentence = Sentence(list(item))
            "".join(sentence.words)  # The quickest check that all are strings.
        except TypeError:
            raise UserError(f"{place}: expected a list of words, not {item!r:.80}") from None
    if len(sentence.words) > MAX_WORDS:
        raise UserError(f"{place}: {len(sentence.words):,} words exceed the limit of {MAX_WORDS:,}")
    return sentence


def _frames(item: Mapping[str, Any], place: str) -> dict[str, list[Frame]]:
    try:
        return {
            task: [Frame(list(frame["heads"]), frame.get("labels", [])) for frame in frames]
            for task, frames in item.get("frames", {}).items()
        }
    except (AttributeError, KeyError, TypeError):
        cause = "frames must be a dict with, for each task, a list of dicts with heads"
        raise UserError(f"{place}: {cause}") from None
