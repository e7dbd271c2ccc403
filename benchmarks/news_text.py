"""Turn Reuters-21578, as NLTK's data has it, into unlabelled sentences spelled as in CoNLL-2000.

    python benchmarks/news_text.py nltk_data/corpora/reuters > news.conll

Reuters Ltd. and Carnegie Group, Inc. allow its use for research only. NLTK's data is also the
package ``nltk_data`` of conda-forge.
"""

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from jmt.corpus.tokenizer import split_text

MOST_WORDS = 600_000
SPELLINGS = {
    r"&lt;[A-Z.]+>": "",  # A ticker symbol
    r"&lt;|>": "",
    r"\bmln\b": "million",
    r"([\d.,]+(?: [mb]illion)?) dlrs?\b": r"$ \1",
    r"\bdlr": "dollar",
    r"\bcts\b": "cents",
    r"\bpct\b": "%",
    r'(?<!\S)"': "`` ",
    r'"': " ''",
    r"\(": " -LRB- ",
    r"\)": " -RRB- ",
}
WORD = re.compile(
    r"-[LR]RB-|``|''|--|n't\b|'(?:s|re|ve|ll|d|m)\b|\w+(?=n't\b)"
    r"|(?:[A-Z]\.){2,}|(?:Inc|Corp|Co|Ltd)\.(?!$)|\w+(?:[-/&.,]\w+)*|\S"
)


def sentences(path: Path) -> Iterator[tuple[str, ...]]:
    """Those of running prose: no headline, and no row of a table."""
    _, _, story = path.read_text(encoding="latin-1").partition("\n")
    for paragraph in re.split(r"\n {4,}", story):
        for sentence in split_text([" ".join(paragraph.split())]):
            text = sentence.text or ""
            for short, full in SPELLINGS.items():
                text = re.sub(short, full, text)
            words = WORD.findall(text)
            is_prose = sum(word.islower() for word in words) > len(words) / 2
            if is_prose and 8 <= len(words) <= 50 and "." in words[-2:] and "vs" not in words:
                yield tuple(words)


if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1]).glob("*/[0-9]*")) if sys.argv[1:] else sys.exit(__doc__)
    found = list(dict.fromkeys(words for path in paths for words in sentences(path)))
    random.Random(0).shuffle(found)
    written = 0
    for words in found:
        if (written := written + len(words)) <= MOST_WORDS:
            print(*words, sep="\n", end="\n\n")
