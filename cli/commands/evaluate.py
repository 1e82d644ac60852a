"""voirdire evaluate"""

from voirdire.cli.cohorts import analysis_command, evaluate_and_advise
from voirdire.cli.options import with_setting
from voirdire.core.report.analyses import Analysis, first_errors
from voirdire.core.trees.chains import has_step_truths
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.engine import Setting, describe_setting
from voirdire.core.words import decimal


@analysis_command("evaluate", with_setting)
def evaluate_command(cohort: Cohort, setting: Setting) -> Analysis:
    """Score STUDY, a stored name or a file, at one setting."""
    evaluation = evaluate_and_advise(cohort, setting)
    counts, figures = evaluation.counts, evaluation.to_dict()
    metrics = ", ".join(f"{name} {decimal(value)}" for name, value in counts.metrics().items())
    matrix = f"TP {counts.tp}, FP {counts.fp}, FN {counts.fn}, TN {counts.tn}\n{metrics}"
    accepted = f"{evaluation.accepted.sum():,} accepted"
    text = f"At {describe_setting(cohort, setting)}: {accepted if cohort.missing_truth else matrix}"
    if not has_step_truths(cohort):
        return Analysis(text, figures=figures, warning=cohort.missing_truth)
    chains = first_errors(evaluation)
    return Analysis(f"{text}\n{chains.conclusion}", table=chains.table, figures={**figures, "chains": chains.figures})
