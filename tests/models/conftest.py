import json

import pytest
from helpers import cli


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
