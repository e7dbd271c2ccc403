"""Label-by-label scores and confusions."""

from jmt.tasks.breakdown import Breakdown, Confusion, LabelScore, break_down


def test_missed_and_spurious_labels_lower_scores_but_confuse_nothing():
    decisions = [("a", "a"), ("b", "b"), ("b", "b"), ("b", "a"), ("b", None), (None, "c")]
    assert break_down(iter(decisions)) == Breakdown(
        labels=[
            LabelScore("b", precision=1, recall=0.5, f1=2 / 3, count=4),
            LabelScore("a", precision=0.5, recall=1, f1=2 / 3, count=1),
            LabelScore("c", precision=0, recall=0, f1=0, count=0),
        ],
        confusions=[Confusion("b", "a", 1)],
    )


def test_the_ten_commonest_confusions_are_kept():
    decisions = [("gold", str(count)) for count in range(15) for _ in range(count)]
    expected = [Confusion("gold", str(count), count) for count in range(14, 4, -1)]
    assert break_down(decisions).confusions == expected


def test_order_of_decisions_does_not_matter():
    decisions = [("a", "b"), ("b", "a"), ("c", "a")]
    assert break_down(decisions) == break_down(reversed(decisions))


def test_nothing_to_break_down():
    assert break_down([]) == break_down([(None, None)]) == Breakdown([], [])
