import pytest

from jmt.corpus.tokenizer import split_text

# Each example is written once, with a bar where a new sentence starts.
EXAMPLES = [
    "It rained. |Did it? |Yes! |so we stayed in.",
    "Dr. Who met Mr. J. Smith of the U.S. Navy on Fri. Sept. 5 at No. 10.",
    "She moved to the U.S. |The rest stayed.",
    "We sell pens, ink, etc. |They are cheap.",
    "He came from Calif. to see me. |Nobody else did, no. |Pity.",
    'He said "Go." |"Why?" she asked. |(Nobody knew.) |Odd.',
    'An "unclosed quote. |It ends nothing. |A later " is harmless.',
    "Il dit : « Bonjour. » |Puis il part.",
    "Well... maybe. |I waited... |Nothing came.",
    "Great food. :) |Come again :) soon",
    "1. Buy milk. |2. Go home.",
    "It costs 3.50 at example.com today.",
    "A line that is\nwrapped, and\r\nWrapped again.\n|Next.",
    "Title\n\n|one\r\n\r\n|two\n \t\n|three\r\r|four\u2029|five",
    "你好。|「再见！」|好",
    "வணக்கம். |நான் வருகிறேன்.",
    "नमस्ते। |आप कैसे हैं?",
    "Na nga def? |Maa ngi fi. |Ñun ñépp.",
    "A lone surrogate\ud800. |\udfff Next.",
]


@pytest.mark.parametrize("example", EXAMPLES, ids=ascii)
def test_sentences_part_at_the_bars(example):
    sentences = split_text([example.replace("|", "")])
    assert [sentence.text for sentence in sentences] == [
        text.strip() for text in example.split("|")
    ]
