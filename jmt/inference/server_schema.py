"""The bodies of the server's requests and answers. Their docstrings make its OpenAPI page."""

from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, model_validator


def _whole_characters(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"half of a surrogate pair at character {error.start + 1}") from None
    return text


Text = Annotated[str, AfterValidator(_whole_characters)]


class Message(BaseModel):
    model_config = ConfigDict(extra="allow", use_attribute_docstrings=True)


class Request(Message):
    model_config = ConfigDict(extra="forbid", strict=True)

    tasks: list[Text] | None = None
    """The tasks to run; by default, all that apply. Fewer tasks run fewer layers."""
    vectors: bool = False
    """Whether to give each sentence's vector."""


class AnnotateRequest(Request):
    """Either raw text or sentences that are already split into words."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"text": "Dogs bark. Cats do not."},
                {"sentences": [["Dogs", "bark"], ["Cats", "do", "not"]], "tasks": ["pos"]},
            ]
        }
    )

    text: Text | None = None
    """Raw text of any number of sentences."""
    sentences: list[list[Text]] | None = None
    """The words of each sentence."""

    @model_validator(mode="after")
    def _one_input(self) -> Self:
        if (self.text is None) == (self.sentences is None):
            raise ValueError("give either text or sentences")
        return self


class CompareRequest(Request):
    """Two sentences, each as raw text."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"first": "A dog barks", "second": "An animal is loud"}]}
    )

    first: Text
    """For entailment, the premise."""
    second: Text
    """For entailment, the hypothesis."""


class Span(Message):
    """A labelled run of words, such as a chunk."""

    label: str
    start: int
    """The first word, counted from 0."""
    end: int
    """The word after the last."""


class Frame(Message):
    """A label for each word, given a head for each: the arguments of one predicate, say."""

    heads: list[int]
    labels: list[str]
    confidences: list[float]


class Example(Message):
    scores: dict[str, float] | None = None
    """The score of each similarity task."""
    labels: dict[str, str] | None = None
    """The label of each classification task."""
    probabilities: dict[str, dict[str, float]] | None = None
    """For each of those tasks, the probability of every label or point of the scale."""


class Sentence(Example):
    """An annotated sentence. What was not predicted is left out."""

    words: list[str]
    tags: dict[str, list[str]]
    """One tag per word for each tagging task. Span tags are IOB2."""
    spans: dict[str, list[Span]] | None = None
    """The spans of each task whose tags mark them."""
    heads: list[int] | None = None
    """Each word's head, counted from 1, with 0 for the root."""
    relations: list[str] | None = None
    """Each word's relation to its head."""
    frames: dict[str, list[Frame]] | None = None
    """The frames of each dual task."""
    confidences: dict[str, list[float]] | None = None
    """The probability of each word's decision, by tagging task and for heads and relations."""
    text: str | None = None
    """The sentence as written."""
    offsets: list[list[int]] | None = None
    """Each word's start and end in the whole raw text, in Unicode code points."""
    space_before: str | None = None
    """The whitespace that opens the raw text, on its first sentence."""
    space_after: str | None = None
    """The whitespace after this sentence in the raw text."""
    vector: list[float] | None = None
    """The sentence as one vector."""


class Annotations(Message):
    """The annotated sentences, in order."""

    sentences: list[Sentence]


class Pair(Example):
    """Two annotated sentences and how they relate."""

    first: Sentence
    second: Sentence


class Health(Message):
    """The server is up and its model is loaded."""

    status: str
    """Always "ok"."""
    tasks: list[str]
    """All the model's tasks."""
    pair_tasks: list[str]
    """Those that need two sentences."""


class Problem(Message):
    """Why a request was refused."""

    detail: str
