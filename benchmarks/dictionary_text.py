"""Turn dictd dictionaries into plain text: one passage on each line, in a fixed random order.

apt-get download dict-gcide dict-wn dict-foldoc
for package in dict-*.deb; do dpkg -x "$package" dictionaries; done
python benchmarks/dictionary_text.py dictionaries/usr/share/dictd/*.dict.dz > dictionaries.txt
"""

import gzip
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PASSAGE_BREAK = re.compile(r"\n\s*\n|\n(?=\S)")
ACCENTED_LETTER = re.compile(r"\[[\"'`^~=.,]?([a-zA-Z]|ae|oe)[\^,.]?\]")
INNERMOST_NOTE = re.compile(r"\[[^\[\]]*\]")
"""Sources, etymologies, and WordNet's lists of synonyms, which would give similarities away."""
MARKUP = re.compile(
    r"\\[^\\]*\\(?: \([^()]*\))?"  # A pronunciation
    r"|\b(?:n|v|adj|adv)? ?\d+: "  # The number of a sense
    r"|<[a-z, ]+>|\(\d{4}-\d\d-\d\d\)|[{}]"
)


def passages(path: Path) -> Iterator[str]:
    text = gzip.decompress(path.read_bytes()).decode(errors="ignore")
    for lines in PASSAGE_BREAK.split(text):
        passage, notes = ACCENTED_LETTER.sub(r"\1", " ".join(lines.split())), 1
        while notes:
            passage, notes = INNERMOST_NOTE.subn("", passage)
        words = MARKUP.sub("", passage).split()
        if len(words) > 2:
            yield " ".join(words)


if __name__ == "__main__":
    paths = sorted(map(Path, sys.argv[1:]), key=lambda path: path.name) or sys.exit(__doc__)
    lines = [f"{passage}\n".encode() for path in paths for passage in passages(path)]
    random.Random(0).shuffle(lines)
    sys.stdout.buffer.writelines(lines)
