import pytest
from pydantic import BaseModel, Field, ValidationError, field_validator

from voirdire.core.errors import first_fault


class Entry(BaseModel, extra="forbid"):
    depth: int = Field(ge=1)
    name: str = ""

    @field_validator("name")
    @classmethod
    def _one_word(cls, name: str) -> str:
        if " " in name:
            raise ValueError("a name should be one word.")
        return name


class Document(BaseModel):
    trees: list[Entry]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ([], "the document is [], but should hold keys and their values"),
        ({}, "trees is missing"),
        ({"trees": None}, "trees is empty, but should be a valid list"),
        ({"trees": [{"depth": 1}, {"depth": "x"}]}, "trees, entry 2, depth is 'x', but should be a valid integer"),
        ({"trees": [{"depth": 0}]}, "trees, entry 1, depth is 0, but should be greater than or equal to 1"),
        ({"trees": [{"depth": 1, "nmae": ""}]}, "trees, entry 1, nmae is not a known key"),
        ({"trees": [{"depth": 1, "name": "a b"}]}, "trees, entry 1, name: a name should be one word"),
    ],
)
def test_a_fault_names_its_place_and_cause(document, message):
    with pytest.raises(ValidationError) as caught:
        Document.model_validate(document)
    assert first_fault(caught.value) == message
