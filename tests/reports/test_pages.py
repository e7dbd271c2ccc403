import re
from itertools import combinations, pairwise
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from jmt.corpus.sentence import MAX_WORDS, Sentence
from jmt.reports.arcs import stack_arcs
from jmt.reports.pages import example_figure, example_html, examples_page


def texts(example, path):
    """The text of some elements. Parsing fails unless the fragment is well-formed."""
    return [found.text for found in ElementTree.fromstring(example_figure(example)).findall(path)]


def test_a_sentence_shows_words_tags_spans_and_arcs(sentence):
    assert texts(sentence, ".//*[@class='jmt-word']/{*}text") == sentence.words
    assert texts(sentence, ".//*[@class='jmt-tag']/{*}text") == sentence.tags["pos"]
    assert texts(sentence, ".//*[@class='jmt-span']/{*}text") == ["NP", "VP"]
    assert texts(sentence, ".//*[@class='jmt-arc']/{*}text") == sentence.relations


def test_confidences_are_tooltips(sentence):
    assert set(texts(sentence, ".//{*}title")) >= {
        "pos: JJ (50.0%)",
        "chunk: NP (90.0%, 80.0%, 70.0%)",
        "nsubj: barks → dog (head 75.0%, relation 25.0%)",
    }


def test_a_pair_shows_its_scale_in_order_and_its_labels_by_probability(pair):
    assert texts(pair, ".//*[@class='jmt-answer']") == ["2.25", "no"]
    assert " ".join(texts(pair, ".//span")) == "1 0.0% 2 75.0% 3 25.0% no 90.0% yes 10.0%"


def test_users_text_stays_text(unruly_pair):
    assert texts(unruly_pair, ".//*[@class='jmt-word']/{*}text")[0].startswith('<script>&"')
    for page in (example_html(unruly_pair), "".join(examples_page([unruly_pair]))):
        assert b"<script" not in page.encode()


def test_a_fragment_styles_only_itself(sentence):
    stylesheet = re.match("<style>(.*)</style>", example_html(sentence), re.DOTALL)[1]
    selectors = re.findall(r"([^{}]+)\{", stylesheet)
    assert selectors
    assert all(part.split()[0] == ".jmt-example" for rule in selectors for part in rule.split(","))


def test_a_page_shows_each_example_before_it_reads_the_next():
    pieces = []

    def examples():
        yield Sentence(["Early"])
        assert "Early" in "".join(pieces)
        yield Sentence(["Late"])

    for piece in examples_page(examples()):
        pieces += [piece]
    page = "".join(pieces)
    assert page.startswith("<!doctype html>")
    assert page.endswith("</html>")
    assert "Late" in page


def test_the_shortest_and_longest_sentences_are_drawn():
    for length in (0, 1, MAX_WORDS):
        sentence = Sentence(["w"] * length, {"pos": ["X"] * length}, list(range(length)))
        assert len(texts(sentence, ".//*[@class='jmt-arc']")) == length


def test_a_long_relation_moves_its_words_apart():
    picture = example_figure(Sentence(["a", "b"], heads=[0, 1], relations=["root", "m" * 20]))
    words = ElementTree.fromstring(picture).findall(".//*[@class='jmt-word']/{*}text")
    assert float(words[1].get("x")) - float(words[0].get("x")) > 200


@given(st.integers(1, 10).flatmap(lambda n: st.lists(st.integers(0, n), min_size=n, max_size=n)))
def test_arcs_share_no_stretch_and_cross_no_label(heads):
    arcs = stack_arcs(heads)
    gaps = {arc: set(pairwise(range(min(arc[:2]), max(arc[:2]) + 1))) for arc in arcs}
    for one, other in combinations(arcs, 2):
        assert one.level != other.level or not gaps[one] & gaps[other]
        low, high = sorted((one, other), key=lambda arc: arc.level)
        first, last = low.clearing
        assert not any(first < leg < last for leg in (high.head, high.dependent))
