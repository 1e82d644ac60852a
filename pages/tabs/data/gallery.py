"""The real data sets, each a press from its result."""

import streamlit as st

from voirdire.core.datasets import datasets
from voirdire.core.datasets.dataset import Dataset
from voirdire.core.store.question_sets import set_versions
from voirdire.pages.parts.controls.actions import action, download_dataset, open_questions, open_stored
from voirdire.pages.parts.controls.selection import study_names
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.text import explaining_errors, muted, paragraph

_IN_A_ROW = 3


def _open(dataset: Dataset) -> None:
    if dataset.page == "models":
        open_questions(dataset.name)
    else:
        open_stored(stored.study(dataset.name), dataset.page, dataset.tab)


def _card(dataset: Dataset, is_stored: bool) -> bool:
    """Whether the user asked to fetch it."""
    with st.container(border=True, height="stretch", gap="xsmall", key=f"dataset-{dataset.name}"):
        st.markdown(f"**{dataset.title}**")
        paragraph(dataset.shows)
        muted(f"{dataset.size}. {dataset.credit}. {dataset.licence}.")
        st.space("stretch")
        if not is_stored:
            return action(f"Get {dataset.title}", icon=":material/download:")
        if st.button(f"Open {dataset.title}", icon=":material/arrow_forward:"):
            _open(dataset)
        return False


@explaining_errors()
def show(*, of_questions: bool) -> None:
    """A card for each public study, or with `of_questions` for each public question set."""
    st.subheader("Real question sets" if of_questions else "Real studies")
    muted("Each is fetched from its authors' repository, checked, and opened.")
    names = set_versions(stored.workspace()) if of_questions else study_names()
    found = [dataset for dataset in datasets().values() if (dataset.page == "models") == of_questions]
    above = st.container()  # a card is too narrow for a message
    cells = (cell for _ in found[::_IN_A_ROW] for cell in st.columns(_IN_A_ROW))
    for dataset, column in zip(found, cells, strict=False):
        with column:
            is_wanted = _card(dataset, dataset.name in names)
        if is_wanted:
            with above:
                download_dataset(dataset.name)
