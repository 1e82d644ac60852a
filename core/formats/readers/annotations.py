"""What Label Studio's full and flat exports share: the value of a control, and which control is the judgment."""

from collections.abc import Mapping
from typing import Any

from voirdire.core.errors import NeedsDecision
from voirdire.core.formats.files.nested import cell_text
from voirdire.core.formats.table import header_key
from voirdire.core.formats.tables.roles import ROLES
from voirdire.core.words import listing

# A value's field -> the role that it can play.
_FIELDS = {"rating": "credence", "number": "credence", "text": "explanation"}
_FIELDS |= dict.fromkeys(("choices", "taxonomy", "selected"), "choice")
_OF_REGIONS = {"start", "x", "points", "rle", "sequence", "ranges"}
# Unless the user says what the items are, each task is one, and data that bears these names only describes it.
_OF_STRUCTURE = ("step", "depth", "parent", "variant", "criterion", "step_truth", "first_error", "failure", "tokens")


def control_value(value: Mapping[str, Any]) -> tuple[str, str]:
    """The role that a result's `value` can play, and its text. A marked region, which is no judgment, has neither.

    The order of several labels means nothing, and a nested label is its whole path.
    """
    field = next((field for field in _FIELDS if field in value), None)
    if field is None or value.keys() & _OF_REGIONS:
        return "", ""
    given = value[field] if isinstance(value[field], list) else [value[field]]
    parts = [" > ".join(map(cell_text, part)) if isinstance(part, list) else cell_text(part).strip() for part in given]
    return _FIELDS[field], " + ".join(sorted(parts, key=str.casefold)) if _FIELDS[field] == "choice" else "\n".join(
        parts
    )


def control_roles(file: str, controls: Mapping[str, str], mapping: Mapping[str, str]) -> dict[str, str]:
    """Role -> column, from the possible role of each of the `file`'s `controls`. A `mapping` settles any doubt."""
    rated = [name for name, role in controls.items() if role != "explanation" and name not in mapping.values()]
    # A confidence beside a choice says how sure the annotator was of it.
    rated = [name for name in rated if header_key(name) != "confidence"] or rated
    roles = {} if "tree" in mapping else dict.fromkeys(_OF_STRUCTURE, "")
    if mapping.get("credence") or mapping.get("choice"):
        roles |= {"credence": "", "choice": ""}
    elif rated[1:]:
        raise NeedsDecision(f"In {file}, the credence or the choice could be any of: {listing(rated)}.", "map", rated)
    elif rated:
        roles |= {"credence": "", "choice": "", controls[rated[0]]: rated[0]}
    notes = [name for name, role in controls.items() if role == "explanation"]
    if len(notes) == 1 or (notes := [name for name in notes if name in ROLES["explanation"].split()]):
        roles["explanation"] = notes[0]
    return roles
