"""Fetch the public data sets at their pinned commits. Nothing else in the core touches the network."""

import hashlib
import os
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from voirdire.core.datasets import datasets
from voirdire.core.datasets.dataset import Dataset
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.contents import AnsweredSet, Contents
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.writers.export import write_file
from voirdire.core.store.importing import store_answered_set
from voirdire.core.store.question_sets import load_set, set_versions
from voirdire.core.store.studies import load_study, save_study, study_versions
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.study import Study
from voirdire.core.words import listing

# Far more than any of these files; what is cut off fails its checksum.
_CHUNK_BYTES, _MOST_CHUNKS = 2**16, 2**13


def download(
    workspace: Workspace, name: str, mirror: str | None = None, progress: Callable[[float], object] | None = None
) -> Contents:
    """Fetch, verify and import the data set `name`. A stored copy is left alone, with all that was added to it.

    `mirror` is a URL or a folder to fetch from in place of GitHub. `progress` is told the share of files fetched.
    """
    workspace.require_writable()
    dataset, files = datasets()[name], {}
    for path in dataset.checksums:
        files[path] = _fetch(dataset, path, mirror or os.environ.get("VOIRDIRE_MIRROR"))
        if progress:
            progress(len(files) / len(dataset.checksums))
    for path, source in files.items():
        kept = workspace.subfolder("downloads") / (dataset.folder or name) / (source.name if dataset.flat else path)
        write_file(kept, source.data, make_folders=True)
    contents = dataset.read(files)
    return _stored_study(workspace, contents) if isinstance(contents, Study) else _stored_set(workspace, contents)


def _stored_study(workspace: Workspace, study: Study) -> Study:
    if study.name not in study_versions(workspace):
        save_study(workspace, study)
        return study
    if (stored := load_study(workspace, study.name)).about.id != study.about.id:
        raise VoirdireError(f"Another study is already called “{study.name}”. Rename it, and download again.")
    return stored


def _stored_set(workspace: Workspace, found: AnsweredSet) -> AnsweredSet:
    name = found.questions.name
    if name not in set_versions(workspace):
        store_answered_set(workspace, found)
        return found
    stored = load_set(workspace, name)
    if not {q.content_key for q in found.questions.questions} <= {q.content_key for q in stored.questions}:
        raise VoirdireError(f"Another question set is already called “{name}”. Rename it, and download again.")
    return AnsweredSet(stored, found.opinions, found.warnings)


def _fetch(dataset: Dataset, path: str, mirror: str | None) -> Source:
    file, places = path.rpartition("/")[2], [f"{dataset.url}/{path}"]
    if mirror:
        # A mirror holds the files as their repository does or side by side, perhaps in a folder named for the set.
        folders = ("", f"{dataset.folder or dataset.name}/", f"{dataset.name}/")
        places = list(dict.fromkeys(f"{mirror.rstrip('/')}/{f}{tail}" for tail in (path, file) for f in folders))
    try:
        data = _first_found(places)
    except OSError as error:
        addresses = listing((f"{dataset.url}/{path}" for path in dataset.checksums), 3)
        raise VoirdireError(
            f"{path} could not be fetched from {mirror or 'GitHub'} ({error}). Get {addresses} on another machine, "
            f"or a copy of their repository, and run: voirdire download {dataset.name} --from FOLDER."
        ) from error
    if hashlib.sha256(data).hexdigest() != dataset.checksums[path]:
        raise VoirdireError(f"{path} does not match its published checksum, so nothing was imported.")
    return Source(file, data)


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
