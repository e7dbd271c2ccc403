"""Where words end, by the conventions of the UD English Web Treebank (EWT).

The patterns see one *run* at a time: a stretch of text without whitespace.
"""

from __future__ import annotations

import unicodedata

import regex


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


# Abbreviations that keep their full stop. Initials, as in "J." and "p.m.", need no list.
ABBREVIATION = _any_of(r"""
    Adm Capt Col Dr Drs Gen Gov Hon Jr Lt Maj Messrs Mr Mrs Ms Ph\.D Prof Rep Rev Sen Sgt Sr
    Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Mon Tue Tues Wed Thu Thur Thurs Fri Sat
    Ave Blvd Ft Mt Rd St Bros Co Corp Dept Inc Ltd Attn Eq Fig Sec Vol
    approx cf dr eg esp etc ext ie mr mrs pp v viz vs
""")

# Prefixes that keep their hyphen, as in "e-mail" and "non-profit". Other hyphens are words.
PREFIX = _any_of("""
    anti arch bi co counter cross de e ex inter intra macro micro mid mis multi neo non over post
    pre pro pseudo re semi socio sub tri ultra un
""")

DOMAIN_OR_EXTENSION = _any_of("com org net edu gov io uk docx? xlsx? pdf txt html? jpe?g gif png")

# Two words written as one, with a bar where they part. Misspellings that are also real words,
# here or in another language ("cant", "dont", "im"), are left whole.
FUSED_WORDS = """
    can|not gon|na got|ta wan|na out|ta you|re they|re that|s what|s there|s are|nt could|nt
    did|nt does|nt had|nt has|nt have|nt is|nt should|nt was|nt were|nt would|nt
"""
SEAMS = {word.replace("|", ""): word.index("|") for word in FUSED_WORDS.split()}

END = r"(?!\w)"
APOSTROPHE = "['’`´]"
CLITIC = rf"(?i:n{APOSTROPHE}t|{APOSTROPHE}(?:s|m|d|ll|re|ve)){END}"
STEM = rf"[\p{{L}}\p{{N}}](?:(?!{CLITIC})[\w\p{{N}}\p{{Cf}}])*+"
JOINER = rf"(?:(?!{CLITIC})['’·׳״]|(?<=\d)\.(?=\d))"  # O'Hara, col·lega, v2.1
EMOTICON = rf"(?:>?[:;=]'?-?(?:\)+|\(+|[DPOp/])|<3|\^_*\^|-_-){END}"

# The kinds of word. The first that fits wins.
WORD_KINDS = {
    "link": r"(?i:(?:https?|ftp)://|www\.)(?:[^<>\"“”()\[\]]|\(\w*\))*(?:[\w/=#]|\(\w*\))",
    "mail address": r"\w[\w.+-]{0,63}+@\w+(?:[.-]\w+)*",
    "domain or file": rf"\w[\w.-]{{0,63}}(?<!\.)\.(?i:{DOMAIN_OR_EXTENSION}){END}(?:/[\w/-]*)?",
    "emoticon": EMOTICON,
    "abbreviation": rf"(?:{ABBREVIATION}|\p{{L}}(?:\.\p{{L}})++|(?!I)\p{{Lu}})\.(?!\.\.)",
    "initials without the last stop": rf"\p{{L}}(?:\.\p{{L}})++{END}",
    "shorthand": rf"(?i:b/c|w/o|n/a|c/o|w/){END}|[A-Z]{{1,3}}&[A-Z]{{1,2}}{END}",
    "telephone number or postcode": rf"(?:(?:1-)?\d{{3}}-\d{{3}}|\d{{3}}|\d{{5}}|\d)-\d{{4}}{END}",
    "date": rf"(?:\d\d?/\d\d?/|\d{{1,4}}-\d\d?-)\d{{2,4}}{END}",
    "ordinal or decade": rf"(?:\d++(?i:st|nd|rd|th|{APOSTROPHE}?s)|['’]\d0s){END}",
    "number, without its unit": rf"(?:(?<![\w.])\.)?\d++(?:[.,:]\d+)*+(?=[A-Za-z]*+{END})",
    "clitic": CLITIC,
    "hashtag or handle": r"(?<!\w)[#@]\p{L}\w+",
    "plain word": rf"(?:(?i:{PREFIX})-)*{STEM}(?:{JOINER}{STEM})*",
    "stops": r"[.?!]+",
    "dash or ruled line": r"[-=_*~]+",
    "repeated sign": r"<+|>+|\++|#+|\$+|,+|''|’’|``",
    "any other character": r".",
}
WORD = regex.compile("|".join(WORD_KINDS.values()))
GRAPHEME = regex.compile(r"\X")


def split_run(run: str) -> list[str]:
    """The words of a text without whitespace. Joined, they give it back."""
    if run.isalpha():
        return _unfuse(run)
    words = WORD.findall(run) if run.isascii() else _split_between_graphemes(run)
    return [part for word in words for part in _unfuse(word)]


def _unfuse(word: str) -> list[str]:
    seam = SEAMS.get(word.lower())
    return [word[:seam], word[seam:]] if seam else [word]


def _split_between_graphemes(run: str) -> list[str]:
    """Show the patterns one code point for each character that a reader sees.

    That keeps accents, vowel signs and emoji sequences whole, and makes NFD split like NFC.
    """
    graphemes = GRAPHEME.findall(run)
    outline = "".join(unicodedata.normalize("NFC", grapheme)[0] for grapheme in graphemes)
    return ["".join(graphemes[word.start() : word.end()]) for word in WORD.finditer(outline)]
