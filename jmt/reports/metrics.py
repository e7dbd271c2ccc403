"""How each metric is named and written."""

UNSCALED = ("mse", "pearson", "spearman")
"""The metrics that are written as they are. All others are fractions, written as percentages."""

_NAMES = {
    "f1": "F1",
    "token_f1": "token F1",
    "las": "LAS",
    "uas": "UAS",
    "las_no_punctuation": "LAS (no punct.)",
    "uas_no_punctuation": "UAS (no punct.)",
    "mse": "MSE",
    "pearson": "Pearson",
    "spearman": "Spearman",
}


def metric_name(metric: str) -> str:
    return _NAMES.get(metric, metric.replace("_", " "))


def metric_value(metric: str, value: float) -> str:
    return f"{value:.3f}" if metric in UNSCALED else f"{value:.2%}"
