"""What a release offered is still offered. Additions pass, and removals fail."""

import pytest
from public_surface import PARTS, pinned


# Training's keys are checked in test_packaging.py, which trains a model anyway.
@pytest.mark.parametrize("part", ["commands", "json_keys", "python", "extensions", "links"])
def test_nothing_released_is_gone(part, real_data, tmp_path, monkeypatch):
    if part == "json_keys":
        monkeypatch.setenv("VOIRDIRE_TEST_DATA", str(real_data("ought").parent))
        real_data("mmlu-law")
    monkeypatch.chdir(tmp_path)
    released = pinned(part)
    assert released
    gone = sorted(released - set(PARTS[part]()))
    assert not gone, "No longer offered:\n" + "\n".join(gone)
