"""Fetch the public data sets at their pinned commits. Nothing else in the core touches the network."""

import hashlib
import os
import time
from collections.abc import Callable
from pathlib import Path

from voirdire.core.datasets import datasets
from voirdire.core.datasets.dataset import GITHUB, Dataset
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.contents import AnsweredSet, Contents
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.writers.export import write_file
from voirdire.core.store.importing import store_answered_set
from voirdire.core.store.question_sets import load_set, set_versions
from voirdire.core.store.studies import load_study, save_study, study_versions
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.study import Study

# Far more than any of these files; what is cut off fails its checksum.
_MOST_BYTES = 2**29
_PATIENT_SECONDS, _FEWEST_BYTES_A_SECOND = 20, 1000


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
    owner, repository, commit, whole_path = places[0].removeprefix(f"{GITHUB}/").split("/", 3)
    if mirror:
        # A mirror holds the files as their repository does or side by side, perhaps in a folder named for the set.
        tails = (path, file, whole_path)
        folders = ("", f"{dataset.folder or dataset.name}/", f"{dataset.name}/")
        places = list(dict.fromkeys(f"{mirror.rstrip('/')}/{f}{tail}" for tail in tails for f in folders))
    try:
        data = _first_found(places)
    except OSError as error:
        raise VoirdireError(
            f"{whole_path} could not be fetched from {'the mirror' if mirror else 'GitHub'}: {error}. Try again, or "
            f"copy github.com/{owner}/{repository} at {commit[:7]} and run: "
            f"voirdire download {dataset.name} --from FOLDER"
        ) from error
    if hashlib.sha256(data).hexdigest() != dataset.checksums[path]:
        raise VoirdireError(f"{path} does not match its published checksum, so nothing was imported.")
    return Source(file, data)


def _first_found(places: list[str]) -> bytes:
    for place in places:
        if not place.startswith(("http://", "https://")):
            if Path(place).expanduser().is_file():
                return Path(place).expanduser().read_bytes()
        elif (data := _received(place)) is not None:
            return data
    raise OSError("not found")


def _received(address: str) -> bytes | None:
    """None where the server has no such file. Any other fault is an OSError that says it in a few words."""
    import requests
    import urllib3

    data, started = bytearray(), time.monotonic()
    try:
        with requests.get(address, timeout=_PATIENT_SECONDS, stream=True) as response:
            if response.status_code == 404:
                return None
            if not response.ok:
                raise OSError(f"the server answered {response.status_code}")
            # `read1` does not wait for a full chunk, so a server that drips is noticed too.
            while len(data) < _MOST_BYTES and (chunk := response.raw.read1(2**16, decode_content=True)):
                data += chunk
                if time.monotonic() - started > _PATIENT_SECONDS + len(data) / _FEWEST_BYTES_A_SECOND:
                    raise OSError("it timed out")
    except (requests.Timeout, urllib3.exceptions.TimeoutError) as error:
        raise OSError("it timed out") from error
    except requests.RequestException as error:
        raise OSError("no connection") from error
    except urllib3.exceptions.HTTPError as error:
        raise OSError("it was cut off") from error
    return bytes(data)
