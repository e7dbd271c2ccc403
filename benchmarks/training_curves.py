"""Draw docs/images/training.svg: dev LAS against CPU time, for jmt and spaCy, from results/."""

from recording import RESULTS, recorded

from jmt.reports.chart import line_chart

LEAST_LAS = 0.7


def main() -> None:
    spacy = [(point["cpu_seconds"], point["las"]) for point in recorded("spacy-training")["curve"]]
    curve = recorded("english")["dev_curve"]
    ours = zip(curve["cpu_seconds"], curve["dependency"], strict=True)
    short = recorded("english-short")["dev_curve"]
    curves = {
        "english, six tasks": ours,
        "english-short, six tasks": zip(short["cpu_seconds"], short["dependency"], strict=True),
        "spaCy, tagger and parser": spacy,
    }
    series = {
        name: [(seconds / 60, 100 * las) for seconds, las in points if las >= LEAST_LAS]
        for name, points in curves.items()
    }
    picture = line_chart(series, "CPU minutes", "dev LAS")
    (RESULTS.parent / "docs" / "images" / "training.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    main()
