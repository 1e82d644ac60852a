"""Read a reply that was to be one JSON object of a given form."""

import json
from contextlib import suppress

from pydantic import BaseModel, ValidationError

from voirdire.core.errors import first_fault
from voirdire.models.parsing.statements import NoAnswer, without_thinking


def read_form(form: type[BaseModel], raw: str, cut_off: bool) -> BaseModel:
    """The first object in a `raw` reply, as a `form`. `cut_off` says that the token limit ended it. Raises NoAnswer."""
    text = without_thinking(raw)
    with suppress(json.JSONDecodeError, RecursionError):
        try:
            # A quote that spans two lines often keeps its line break.
            return form.model_validate(json.JSONDecoder(strict=False).raw_decode(text, max(0, text.find("{")))[0])
        except ValidationError as error:
            raise NoAnswer(f"in its reply, {first_fault(error)}") from None
    raise NoAnswer("its reply was cut off" if cut_off else "its reply is no JSON object" if text else "empty reply")
