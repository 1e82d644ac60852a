"""What a visitor has typed or chosen, and not yet used, outlasts a visit to another tab or page."""

from typing import Any


def kept(name: str, *belongs_to: object) -> dict[str, Any]:
    """A widget's arguments, so that it keeps its value while it is not drawn, until the browser's tab is reloaded.

    `name` is unique in the dashboard. The value is kept apart for each of `belongs_to`, such as a study and a tree:
    name there whatever the widget's default depends on, since a kept value outlasts a change of the default.
    """
    return {"key": f"kept-{name}{list(belongs_to) or ''}", "persist_state": "session"}
