"""Fetch the public data sets at their pinned commits. Nothing else in the core touches the network."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.export import write_file
from voirdire.core.formats.ought import READABLE_FILE
from voirdire.core.formats.reading import read_set, read_study
from voirdire.core.formats.source import Source
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.store.question_sets import load_set, save_set, set_versions
from voirdire.core.store.studies import load_study, save_study, study_versions
from voirdire.core.store.workspace import Workspace
from voirdire.core.trees.study import Study

# Far more than any of these files; what is cut off fails its checksum.
_CHUNK_BYTES, _MOST_CHUNKS = 2**16, 2**13
_MMLU_CREDIT = "MMLU professional law, by Hendrycks et al. (2021), MIT licence."


@dataclass(frozen=True)
class Dataset:
    url: str
    checksums: Mapping[str, str]  # by path under `url`


DATASETS = {
    "ought": Dataset(
        "https://raw.githubusercontent.com/oughtinc/data/8ecdfdb1339481e743c012fefa4c96749e493d5f/arguments-2020-01",
        {
            "data.json": "6bdb171623853b537df772435fb6003cfce7ca5313135e83fb00d623bcd02f74",
            READABLE_FILE: "6fb943cbfe1511762931918bdfdb46f95aa01b24c6d9f3381a498cc218d56210",
        },
    ),
    "mmlu-law": Dataset(
        "https://raw.githubusercontent.com/hendrycks/test/785eba57b455b9f9be12a0d3c1106d67274fea0e/data",
        {
            "dev/professional_law_dev.csv": "15d8589900ccf4725e1bad17837d48cc18c8bf033cd9b5d6bacf28a2a8f1064f",
            "val/professional_law_val.csv": "175350a6b9a39a1f3118b3d700068f06ea1b59fa361d40f719fc3769c3e01601",
            "test/professional_law_test.csv": "1bb6dd95b4b6480ca815ee31102e9636fc5634062d27cefb48ca2b1d382abce8",
        },
    ),
}


def download(workspace: Workspace, name: str, mirror: str | None = None) -> Study | QuestionSet:
    """Fetch, verify and import. A copy that is already stored is left alone, with all that was added to it."""
    workspace.require_writable()
    sources = _fetch(name, mirror or os.environ.get("VOIRDIRE_MIRROR"))
    folder = workspace.subfolder("downloads") / name
    folder.mkdir(exist_ok=True)
    for source in sources:
        write_file(folder / source.name, source.data)
    if name == "mmlu-law":
        if name in set_versions(workspace):
            return load_set(workspace, name)
        return save_set(workspace, replace(read_set(sources, name)[0], credit=_MMLU_CREDIT))
    study = read_study(sources[0], readable=sources[1])
    if name not in study_versions(workspace):
        save_study(workspace, study)
    elif (stored := load_study(workspace, name)).about.id == study.about.id:
        return stored
    else:
        raise VoirdireError(f"Another study is already called “{name}”. Rename it, and download again.")
    return study


def _fetch(name: str, mirror: str | None) -> list[Source]:
    dataset, sources = DATASETS[name], []
    for path, checksum in dataset.checksums.items():
        file = path.rpartition("/")[2]
        # A mirror may hold the files side by side, in a folder named for the set, or as their repository does.
        places = [f"{mirror.rstrip('/')}/{tail}" for tail in (file, f"{name}/{file}", path)] if mirror else []
        try:
            data = _first_found(places or [f"{dataset.url}/{path}"])
        except OSError as error:
            addresses = " and ".join(f"{dataset.url}/{path}" for path in dataset.checksums)
            raise VoirdireError(
                f"{file} could not be fetched from {mirror or 'GitHub'} ({error}). Get {addresses} on another "
                f"machine, put them in a folder, and run: voirdire download {name} --from FOLDER. "
                "Or upload them on the Data page."
            ) from error
        if hashlib.sha256(data).hexdigest() != checksum:
            raise VoirdireError(f"{file} does not match its published checksum, so nothing was imported.")
        sources.append(Source(file, data))
    return sources


def _first_found(places: list[str]) -> bytes:
    import requests

    for place in places:
        if not place.startswith(("http://", "https://")):
            if Path(place).expanduser().is_file():
                return Path(place).expanduser().read_bytes()
            continue
        try:
            with requests.get(place, timeout=(10, 60), stream=True) as response:
                if response.ok:
                    return b"".join(islice(response.iter_content(_CHUNK_BYTES), _MOST_CHUNKS))
                if response.status_code != 404:
                    raise OSError(f"the server answered {response.status_code}")
        except requests.RequestException as error:
            raise OSError("no connection") from error
    raise OSError("not found")
