import unicodedata

import pytest

from jmt.corpus.tokenizer import split_words

# Each example is written once, with a bar wherever words part without a space.
ENGLISH = [
    "I do|n't know|, and ca|n't say|.",
    "WE WO|N'T|! They|'ll see I|'d|'ve gone",
    "John|’s dog is|n’t the girls|’ dog",
    "You can|not|, but we|'re gon|na",
    "O'Hara|'s shop shuts at five o'clock",
    "a well|-|known non-profit|'s e-mail",
    "wait|--|what|?! Hmm|...",
    '"|Yes|,|" she said (|twice|)|.',
    "$|1,250.50 is 12|% of it|, or .5 of 3|km",
    "at 10:30|pm on 3/14/2015 or 2015-03-14|, the 2nd time since the 1980s",
    "pages 10|-|12|, or ring 555-0142",
    "Dr. J. Lee of Acme Inc. left the U.S. at 5 p.m. today",
    "pens|, ink|, etc|.",
    "So did I|.",
    "see https://example.org/a-b?c=d&e=f#g|, (|www.example.com/Oak_(tree)|)|.",
    "write to <|ada.l+notes@mail.example.org|>|.",
    "open my-notes.pdf from example.com|.",
    "nice :-) really|:D <3 ^_^",
    "R&D and|/|or tea w/ milk",
    "#mondays @ada v2.1 mp3 snake_case",
]
OTHER_LANGUAGES = [
    "நான் தமிழ் பேசுகிறேன்|, 10ஆம் நாள்|.",
    "Ñaata la|? Jërëjëf|, ŋaam ak xale yi|.",
    "मैं हिन्दी बोलता हूँ|।",
    "می\u200cخواهم بروم|؟",
    "「|你好|，|世界|。|」|再见|！",
    "한국어를 배워요|.",
    "É. Zola|, dont l'été est «|célèbre|»",
    "Im Haus des Künst\u00adlers",
    "¿|Col·legi|?",
    "hi|👩‍👩‍👧|👍🏽|🇸🇳|🇮🇳|❤️|!",
    "a|==|b",
]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("example", ENGLISH + OTHER_LANGUAGES)
def test_words_part_at_the_bars(example, form):
    example = unicodedata.normalize(form, example)
    assert split_words(example.replace("|", "")).words == example.replace("|", " ").split()
