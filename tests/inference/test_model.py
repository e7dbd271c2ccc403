import gc
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import jmt
from jmt import Pair, Sentence, UserError
from jmt.features import batching
from jmt.inference import onnx_backend

SHORT = [["Dogs", "bark"], ["A", "man", "is", "playing", "the", "flute", "."], ["No"]]


@pytest.fixture(scope="module", params=["onnx", "torch"])
def either(request, model_folder):
    return jmt.load(model_folder, threads=1, backend=request.param)


def assert_well_formed(sentence, model):
    size, tasks = len(sentence.words), model.blueprint.tasks
    assert sentence.heads.count(0) == 1
    reached = {0}
    while (
        below := {word for word, head in enumerate(sentence.heads, 1) if head in reached} - reached
    ):
        reached |= below
    assert len(reached) == size + 1
    assert [relation == "root" for relation in sentence.relations] == [
        head == 0 for head in sentence.heads
    ]
    assert set(sentence.relations) <= set(tasks["dependency"].labels)
    for name in ("upos", "pos", "chunk"):
        assert set(sentence.tags[name]) <= set(tasks[name].labels)
    for before, tag in zip(["O", *sentence.tags["chunk"]], sentence.tags["chunk"], strict=False):
        assert tag[0] in "BO" or (tag[0] == "I" and before[2:] == tag[2:])
    assert sentence.confidences.keys() == {"upos", "pos", "chunk", "heads", "relations"}
    for values in sentence.confidences.values():
        assert len(values) == size and all(0 <= value <= 1.0001 for value in values)


def test_raw_text_comes_back_as_sentences_with_offsets(model):
    text = "  The dog didn't bark.  Cats sleep!\n"
    sentences = model(text)
    assert isinstance(sentences, list)
    assert [sentence.words[0] for sentence in sentences] == ["The", "Cats"]
    for sentence in sentences:
        assert [text[start:end] for start, end in sentence.offsets] == sentence.words
        assert_well_formed(sentence, model)


@pytest.mark.parametrize("text", ["", " \n\t\u00a0"])
def test_empty_text_has_no_sentences(model, text):
    assert model(text) == []


def test_there_is_one_result_for_each_input_in_order(either):
    inputs = [[], *SHORT, [], SHORT[0]]
    results = list(either.annotate(inputs))
    assert [sentence.words for sentence in results] == inputs
    assert results[0] == Sentence([], {"upos": [], "pos": [], "chunk": []}, [], [])
    assert list(either.annotate([])) == []


def test_a_sentence_gets_the_same_labels_alone_and_among_others(either, data):
    sentences = [*data["pos"].test, *SHORT]
    alone = [next(either.annotate([sentence])) for sentence in sentences]
    assert list(either.annotate(sentences)) == alone


def test_gold_labels_are_neither_read_nor_changed(model):
    gold = Sentence(SHORT[0], {"pos": ["X", "Y"], "ner": ["O", "O"]}, [0, 0], ["a", "b"])
    before = repr(gold)
    assert list(model.annotate([gold])) == list(model.annotate([SHORT[0]]))
    assert repr(gold) == before


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(st.lists(st.text(st.characters(), max_size=6), min_size=1, max_size=12))
def test_any_words_get_a_well_formed_result(model, words):
    (sentence,) = model.annotate([words])
    assert sentence.words == words
    assert_well_formed(sentence, model)


def test_a_sentence_of_1500_words_among_short_ones(model):
    long = (SHORT[1] * 215)[:1500]
    first, middle, last = model.annotate([SHORT[0], long, SHORT[1]])
    assert [first, last] == list(model.annotate(SHORT[:2]))
    assert middle.heads.count(0) == 1
    assert len(middle.heads) == len(middle.tags["chunk"]) == 1500


def test_beyond_2000_words_text_is_split_and_words_are_refused(model):
    lengths = [len(sentence.words) for sentence in model("dog " * 2001, tasks=["upos"])]
    assert sum(lengths) == 2001 > max(lengths)
    with pytest.raises(UserError, match=r"sentence 2: .*2,000"):
        list(model.annotate([SHORT[0], ["dog"] * 2001]))


def test_only_the_chosen_tasks_are_filled_in(either):
    (whole,), (part,) = either.annotate(SHORT[1:2]), either.annotate(SHORT[1:2], tasks=["chunk"])
    assert part == Sentence(whole.words, {"chunk": whole.tags["chunk"]})


def test_a_pair_gets_a_score_a_label_and_both_analyses(either):
    pair = either.compare("Dogs bark", SHORT[1])
    assert isinstance(pair, Pair)
    assert 1 <= pair.scores["relatedness"] <= 5
    probabilities = pair.probabilities["entailment"]
    assert pair.labels["entailment"] == max(probabilities, key=probabilities.get)
    assert sum(probabilities.values()) == pytest.approx(1, abs=1e-4)
    assert pair.second == next(either.annotate([SHORT[1]]))


def test_a_pair_with_an_empty_side_keeps_its_place(model):
    pairs = model.compare_all([("Dogs bark", ""), ("Dogs bark", "No")])
    assert [bool(pair.scores) for pair in pairs] == [False, True]


def test_threads_give_the_same_results(model, model_folder, data):
    sentences = data["pos"].train * 3
    expected = list(model.annotate(sentences))
    shared = jmt.load(model_folder, threads=2)
    with ThreadPoolExecutor(2) as callers:
        results = list(callers.map(lambda _: list(shared.annotate(sentences)), range(2)))
    assert results == [expected, expected]


@pytest.mark.parametrize("threads", [1, 2])
def test_an_endless_stream_gives_results(model_folder, threads):
    def endless():
        for number in count():
            assert number < 50_000, "too much is read ahead"
            yield SHORT[1]

    results = jmt.load(model_folder, threads=threads).annotate(endless(), ["upos"])
    assert [sentence.words for sentence in islice(results, 300)] == [SHORT[1]] * 300


def test_ever_new_words_leave_nothing_behind(model_folder, monkeypatch):
    monkeypatch.setattr(batching, "_REMEMBERED_WORDS", 100)
    model, numbers, held = jmt.load(model_folder, threads=1), count(), []
    for _ in range(2):
        stream = ([f"new{next(numbers)}" for _ in range(20)] for _ in range(250))
        assert sum(len(sentence.words) for sentence in model.annotate(stream, ["upos"])) == 5000
        gc.collect()
        held.append(sys.getallocatedblocks())
    assert held[1] - held[0] < 1000


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model(["Dogs", "bark"]), "annotate"),
        (lambda model: model.annotate("Dogs bark"), "list of sentences"),
        (lambda model: list(model.annotate([["a"], [1]])), "sentence 2: "),
        (lambda model: model.annotate([], ["chunks"]), "'chunks'.*'chunk'"),
        (lambda model: model.annotate([], ["entailment"]), "pair"),
        (lambda model: list(model.compare_all(["ab"])), "pair 1: "),
    ],
)
def test_a_wrong_call_is_explained(model, call, message):
    with pytest.raises(UserError, match=message):
        call(model)


@pytest.mark.parametrize("options", [{"threads": 0}, {"backend": "jax"}, {"device": "abacus"}])
def test_a_wrong_way_to_load_is_explained(model_folder, options):
    with pytest.raises(UserError, match=next(iter(options))):
        jmt.load(model_folder, **options)


def test_a_pair_may_be_a_dict_in_its_json_form(model_folder):
    model = jmt.load(model_folder, threads=1)
    (pair,) = model.compare_all([{"second": "Cats nap", "first": {"words": ["Dogs", "bark"]}}])
    assert pair == model.compare(["Dogs", "bark"], "Cats nap")


@pytest.mark.parametrize("item", [{"premise": "a", "hypothesis": "b"}, {"a", "b"}, None, "ab"])
def test_what_is_not_an_ordered_pair_is_refused(model_folder, item):
    with pytest.raises(UserError, match=r"^pair 1: "):
        list(jmt.load(model_folder, threads=1).compare_all([item]))


def test_onnx_on_another_device_is_explained(model_folder):
    with pytest.raises(UserError, match="only on a CPU"):
        jmt.load(model_folder, backend="onnx", device="cuda")


def test_a_graph_is_cut_only_where_that_saves_work(model_folder, monkeypatch):
    cuts, cut_graph = [], onnx_backend.cut_graph
    monkeypatch.setattr(
        onnx_backend,
        "cut_graph",
        lambda whole, tasks: cuts.append(tasks) or cut_graph(whole, tasks),
    )
    model = jmt.load(model_folder)
    (whole,) = model("Dogs bark")
    (parsed,) = model("Dogs bark", tasks=["dependency"])
    (tagged,) = model("Dogs bark", tasks=["pos"])
    assert cuts == [{"pos"}]
    assert (parsed.heads, parsed.tags) == (whole.heads, {})
    assert tagged.tags == {"pos": whole.tags["pos"]}
