import io

from rich.console import Console

from jmt.reports.scores import breakdown_tables, scores_table
from jmt.tasks.breakdown import break_down


def rows(*tables):
    """The tables' lines at 80 columns, with single spaces."""
    output = io.StringIO()
    Console(file=output, width=80).print(*tables)
    return [" ".join(line.split()) for line in output.getvalue().splitlines()]


def test_scores_fit_80_columns_with_fractions_as_percentages():
    scores = {
        "chunk": {"f1": 0.9, "precision": 1.0, "recall": 0.81234},
        "dependency": {"uas": 1, "las": 1, "uas_no_punctuation": 1, "las_no_punctuation": 1},
        "relatedness": {"mse": 0.25, "pearson": 0.8, "spearman": -0.1},
    }
    assert rows(scores_table(scores, "Epoch 1", {"chunk": 0.5, "unscored": 12.0}))[3:] == [
        "chunk 0.500 F1 90.00% precision 100.00% recall 81.23%",
        "unscored 12.000",
        "dependency UAS 100.00% LAS 100.00%",
        "UAS (no punct.) 100.00% LAS (no punct.) 100.00%",
        "relatedness MSE 0.250 Pearson 0.800 Spearman -0.100",
    ]


def test_names_are_never_markup():
    shown = rows(scores_table({"[/bold] :dog:": {"accuracy": 0.5}}, "[red]\x1b"))
    assert shown[0] == r"[red]\x1b"
    assert shown[1] == "task scores"
    assert shown[3] == "[/bold] :dog: accuracy 50.00%"


def test_a_breakdown_lists_labels_and_confusions():
    labels, confusions = breakdown_tables("pos", break_down([("[a]", "[a]"), ("[a]", "[/b]")]))
    assert "[a] 100.00% 50.00% 66.67% 2" in rows(labels)
    assert "[a] [/b] 1" in rows(confusions)


def test_a_breakdown_without_confusions_has_one_table():
    assert len(breakdown_tables("pos", break_down([("a", "a")]))) == 1
