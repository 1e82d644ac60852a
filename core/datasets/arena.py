"""Battles of the Chatbot Arena, with the people's votes and three models' verdicts, but without their texts."""

from collections.abc import Mapping

import pandas as pd

from voirdire.core.datasets.dataset import GITHUB, Dataset
from voirdire.core.formats.files.source import Source
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.studies.about import About
from voirdire.core.studies.schema import metadata_text
from voirdire.core.studies.study import Study

_CREDIT = (
    "People's votes in the Chatbot Arena (Zheng et al., 2023), with three models' verdicts by Chatzi et al. (2024), "
    "MIT licence. Both kinds of tie are one category, and of a battle that is listed twice, the first is kept."
)
_PEOPLE = "human"
_CHECKSUMS = {
    "human": "5dacc3a3bf14e878c8ebab50919266d652d9934f1573188fcef3b61f4762b3ae",
    "gpt-4-0125-preview": "c97f185690160612e387b3dc8c309b459037126075b68e70312a4792895ea4cd",
    "claude-3-opus-20240229": "feaa70627a9531d98f6ed7b9bd02492bf5d983abad402c1d58f354a12b09d3ab",
    "gpt-3.5-turbo": "8aafbce912a5079026d34a98cebfe7dc3ce8126668b7a3b6ca6a55023e7338fd",
}
_WINNERS = {"model_a": "A", "model_b": "B", "tie": "tie", "tie (bothbad)": "tie"}


def _read(files: Mapping[str, Source]) -> Study:
    votes = {
        name: pd.DataFrame(files[f"data/{name}.json"].records).drop_duplicates("question_id").set_index("question_id")
        for name in _CHECKSUMS
    }
    battles = votes.pop(_PEOPLE)
    sides = [metadata_text({"system_a": a, "system_b": b}) for a, b in battles[["model_a", "model_b"]].to_numpy()]
    names = "battle " + (battles["num"] + 1).astype(str)
    items = pd.DataFrame({"tree": names, "category": battles["winner"].map(_WINNERS), "metadata": sides})
    judgments = pd.concat(
        pd.DataFrame(
            {"step_row": battles.index.get_indexer(own.index), "judge": name, "choice": own["winner"].map(_WINNERS)}
        )
        for name, own in votes.items()
    )
    better = Criterion(scale=Categories(("A", "B", "tie")), question="Which answer is better?")
    about = About("arena-af64521", credit=_CREDIT, criteria=(better,), truths_by="people")
    return Study("arena", items, items[["tree"]], judgments, dict.fromkeys(votes, "model"), about)


DATASET = Dataset(
    name="arena",
    rank=3,
    title="Chatbot Arena",
    shows="Rank 20 chat systems from models' verdicts and a few of the people's votes.",
    size="26,910 battles, people and three model judges",
    credit="Zheng et al. (2023), Chatzi et al. (2024)",
    licence="MIT",
    page="results",
    tab="Systems",
    url=f"{GITHUB}/Networks-Learning/prediction-powered-ranking/af64521891fda0057d3b8766b830142a9fa54414",
    checksums={f"data/{name}.json": checksum for name, checksum in _CHECKSUMS.items()},
    read=_read,
)
