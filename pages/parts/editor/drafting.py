"""Having models write the tree whose text and claim stand in the editor."""

import streamlit as st

from voirdire.core.store.jobs import list_jobs
from voirdire.core.studies.study import Study
from voirdire.core.trees.drafted import Brief
from voirdire.models.backends.endpoints import endpoint_models
from voirdire.models.backends.local.pace import OFFERED
from voirdire.models.drafting import DEEPEST, REBUTTALS
from voirdire.models.jobs.kinds.draft import DraftJob
from voirdire.pages.parts.editor.drafts import Draft, discard
from voirdire.pages.parts.frame import stored, url
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import muted
from voirdire.pages.parts.work import jobs
from voirdire.pages.parts.work.model_forms import pick_model

_LOCAL_WRITER = "ibm-granite/granite-4.0-350m"


def _brief(draft: Draft) -> Brief:
    outline = draft.outline
    claim = next((root.claim for root in outline.depths.values()), "").strip()
    truth = outline.truth if isinstance(outline.truth, bool) else None
    return Brief(outline.tree.strip() or " ".join(claim.split()[:6]), outline.source.strip(), claim, truth)


def offer_drafting(study: Study, draft: Draft, budget: int) -> None:
    """For a new tree's `draft` in a `study`, whose steps may show `budget` characters."""
    with st.expander("Have a model write it", expanded=True):
        left, right = st.columns(2)
        first = endpoint_models(stored.workspace()) or [_LOCAL_WRITER]
        with left:
            model = pick_model("Arguer", first)
            depth = st.selectbox("Levels of evidence", range(1, DEEPEST + 1), 1, **kept("argue-depth"))
        with right:
            rebutter = pick_model("Rebutter", [model, *first])
            rebuttals = st.selectbox(
                "Rebuttals", list(REBUTTALS), format_func=REBUTTALS.__getitem__, **kept("rebut-by")
            )
        if model in OFFERED:
            muted(
                "A model this small argues badly, and invents many quotes. Add a larger one under Models → Endpoints."
            )
        if not (brief := _brief(draft)).source or not brief.claim:
            muted("Type a root claim and paste its source text. The arguer is not told whether the claim is true.")
            return
        job = DraftJob(study.name, (brief,), model, rebutter, (depth,), rebuttals, budget)
        jobs.offer("Draft the tree", job, primary=True)


def open_when_drafted(study: Study, draft: Draft) -> None:
    """Show the drafting jobs of a `study`. A new tree's `draft` gives way to what one of them has made of it."""
    if not draft.unsaved.base and all(root.is_bare for root in draft.outline.depths.values()):
        brief = _brief(draft)
        for job in list_jobs(stored.workspace()):
            is_done = job.kind == DraftJob.job_kind and job.state == "done" and job.spec["study"] == study.name
            if is_done and DraftJob.from_dict(job.spec).briefs == (brief,) and brief.tree in study.root_claims:
                discard(draft.token)
                url.update(into=study.name, tree=brief.tree)
                st.rerun()
    jobs.watch([DraftJob.job_kind], spec={"study": study.name})
