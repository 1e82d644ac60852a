"""What Label Studio's full and flat exports share: the value of a control, and which control is the judgment."""

from collections.abc import Mapping, Sequence
from typing import Any

from voirdire.core.formats.files.nested import cell_text
from voirdire.core.formats.table import header_key
from voirdire.core.formats.tables.roles import ROLES

# A value's field -> the role that it can play.
_FIELDS = {"rating": "credence", "number": "credence", "choices": "choice", "selected": "choice", "text": "explanation"}


def control_value(value: Mapping[str, Any]) -> tuple[str, str]:
    """The role that a result's `value` can play, and its text. A marked region, which is no judgment, has neither."""
    field = next((field for field in _FIELDS if field in value), None)
    if field is None or value.keys() & {"start", "x", "points"}:
        return "", ""
    parts = [cell_text(part) for part in (value[field] if isinstance(value[field], list) else [value[field]])]
    return _FIELDS[field], " + ".join(sorted(parts)) if field == "choices" else "\n".join(parts)


def control_roles(controls: Mapping[str, str], mapping: Mapping[str, str]) -> tuple[dict[str, str], Sequence[str]]:
    """Role -> column, from each of the `controls`' possible role; and the controls to choose from, if that is unclear.

    A control in the user's `mapping` settles it.
    """
    roles = {"credence": "", "choice": ""}
    rated = [name for name, role in controls.items() if role in roles]
    # A confidence beside a choice says how sure the annotator was of it.
    rated = [name for name in rated if header_key(name) != "confidence"] or rated
    if len(rated) == 1 and not roles.keys() & mapping.keys():
        roles[controls[rated[0]]] = rated[0]
    notes = [name for name, role in controls.items() if role == "explanation"]
    if len(notes) == 1 or (notes := [name for name in notes if name in ROLES["explanation"].split()]):
        roles["explanation"] = notes[0]
    return roles, rated if len(rated) > 1 and not (mapping.get("credence") or mapping.get("choice")) else ()
