import json

import pytest
from helpers import SEQ2SEQ, cli
from tiny_models import save_tiny_model


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    """For tests of what surrounds training, to which it does not matter what the model knows."""
    return save_tiny_model(SEQ2SEQ, tmp_path_factory.mktemp("tiny-t5"))


@pytest.fixture
def tiny_set(tmp_path):
    """The right candidate is always the false one, so only tuning can get it right."""
    rows = [
        {
            "id": number,
            "question": "What colour is snow?",
            "choices": ["white", "green"],
            "answer": "B",
            "analysis": "Moss.",
            "split": split,
        }
        for number, split in enumerate(["train"] * 4 + ["dev", "test"])
    ]
    (tmp_path / "tiny.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return cli("questions", "import", tmp_path / "tiny.jsonl", "--json")["name"]
