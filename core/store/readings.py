"""Storing what was read from a file, under a new name or joined to what has that name."""

from dataclasses import replace

from voirdire.core.formats.contents import Reading
from voirdire.core.formats.options import ImportOptions
from voirdire.core.store.appending import append_study
from voirdire.core.store.importing import store_answered_set
from voirdire.core.store.studies import save_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.study import Study


def store_reading(workspace: Workspace, reading: Reading, name: str, append: bool, options: ImportOptions) -> list[str]:
    """Store the `reading` as `name`, or `append` it to that. The `options` settle names that look like stored ones.

    Gives the warnings of the storing alone, without those of the reading.
    """
    found = reading.contents
    if not isinstance(found, Study):
        named = replace(found, questions=replace(found.questions, name=name))
        return store_answered_set(workspace, named, append=append)
    if not append:
        save_study(workspace, found if found.name == name else replace(found, name=name))
        return []
    look_alikes = options.decisions.get("look_alikes")
    added = append_study(workspace, name, found, depth_given=reading.depth_given, look_alikes=look_alikes)
    return [warning for warning in added.warnings if warning not in reading.warnings]
