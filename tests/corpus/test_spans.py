import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities

from jmt.corpus.spans import Span, find_spans, is_span_tagging, mark_spans

TAGS = ["O", *(f"{prefix}-{label}" for prefix in "BIES" for label in ("NP", "creative-work"))]
taggings = st.lists(st.sampled_from(TAGS), max_size=10)
seeded = settings(derandomize=True, deadline=None, max_examples=300)


@seeded
@given(taggings)
def test_any_tags_are_read_by_the_rules_of_conlleval(tags):
    expected = [Span(label, start, last + 1) for label, start, last in get_entities(tags)]
    assert find_spans(tags) == expected


@pytest.mark.parametrize(
    "tags", ["I-A I-A B-A O I-B", "B-A I-A B-A O B-B", "B-A E-A S-A O S-B", "B-A L-A U-A O U-B"]
)
def test_every_scheme_gives_the_same_spans(tags):
    assert find_spans(tags.split()) == [("A", 0, 2), ("A", 2, 3), ("B", 4, 5)]


@seeded
@given(taggings, st.booleans())
def test_marked_spans_are_found_again(tags, mark_ends):
    spans = find_spans(tags)
    assert find_spans(mark_spans(spans, len(tags), mark_ends=mark_ends)) == spans


def test_parts_of_speech_are_not_span_tags():
    assert is_span_tagging(["O", "B-NP"])
    assert not is_span_tagging(["O", "-LRB-", "B"])
