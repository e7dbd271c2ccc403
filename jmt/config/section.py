"""What all sections of a config share: strict keys, and errors that name them."""

from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

from jmt.errors import UserError

Probability = Annotated[float, Field(ge=0, lt=1)]
Name = Annotated[str, StringConstraints(pattern=r"^\w[\w-]*$")]


class Section(BaseModel):
    """A frozen group of settings in which an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)


SectionType = TypeVar("SectionType", bound=Section)


def validate(section: type[SectionType], values: Any, *place: str) -> SectionType:
    """Build a section from the values that stand under the keys ``place`` of a config."""
    try:
        return section.model_validate(values)
    except ValidationError as error:
        raise UserError(_explain(error.errors()[0], values, place)) from None


def unknown_name(key: str, name: object, kind: str, known: Any) -> UserError:
    """The error for a name that is not among the ``known`` ones."""
    close = get_close_matches(str(name), list(known), n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(known) or 'none'}"
    return UserError(f"{key}: there is no {kind} {name!r}; {hint}")


def _explain(fault: ErrorDetails, values: Any, place: tuple[str, ...]) -> str:
    keys = list(place)
    for key in fault["loc"]:  # Besides keys, pydantic lists the members of unions that it tried.
        if isinstance(values, dict) and key in values:
            keys.append(str(key))
            values = values[key]
    if fault["type"] == "missing":
        return f"{'.'.join([*keys, str(fault['loc'][-1])])}: this key is required"
    if fault["type"] == "union_tag_not_found":
        return f"{'.'.join(keys)}.type: this key is required"
    if fault["type"] == "string_type" and isinstance(fault["input"], bool):
        keys = keys[:-1] if fault["loc"][-1] == "[key]" else keys
        cause = "expected text, but YAML reads yes, no, on, off, true and false as booleans"
        return f"{'.'.join(keys)}: {cause}; put it in quotes"
    if fault["type"] == "extra_forbidden":
        return f"{'.'.join(keys)}: unknown key"
    if fault["type"] == "string_pattern_mismatch":
        return f"{'.'.join(keys)}: a name has only letters, digits, '_' and '-'"
    cause = fault["msg"].removeprefix("Value error, ")
    return f"{'.'.join(keys)}: {cause[0].lower()}{cause[1:]} (got {fault['input']!r:.80})"
