"""Ought's claim trees about film reviews."""

from collections.abc import Mapping

from voirdire.core.datasets.dataset import GITHUB, Dataset
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.readers.ought import READABLE_FILE
from voirdire.core.formats.reading import read_study
from voirdire.core.studies.study import Study


def _read(files: Mapping[str, Source]) -> Study:
    return read_study(files["data.json"], readable=files[READABLE_FILE])


DATASET = Dataset(
    name="ought",
    rank=1,
    title="Ought",
    shows="Can people who each see one step of an argument tell true claims from false ones?",
    size="51 trees, 2,783 judgments by people",
    credit="Saunders et al. (2020), Ought",
    licence="Public, no licence stated",
    page="explore",
    url=f"{GITHUB}/oughtinc/data/8ecdfdb1339481e743c012fefa4c96749e493d5f/arguments-2020-01",
    checksums={
        "data.json": "6bdb171623853b537df772435fb6003cfce7ca5313135e83fb00d623bcd02f74",
        READABLE_FILE: "6fb943cbfe1511762931918bdfdb46f95aa01b24c6d9f3381a498cc218d56210",
    },
    read=_read,
)
