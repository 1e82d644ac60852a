"""A study that Voirdire exported as JSON."""

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.formats.study_json import is_study_json, read_study_json
from voirdire.core.studies.study import Study


def _recognises(files: Files) -> bool:
    return files.first.mentions("voirdire_study") and is_study_json(files.first.json_values()[0])


def _read(files: Files) -> Study:
    document, *rest = files.only.json_values()
    if rest or not is_study_json(document):
        raise VoirdireError(f"{files.only.name} is not one exported study.")
    return read_study_json(document, files.only.name, files.name)


READER = Reader("study", "An exported study", _recognises, _read)
