"""One sentence for each statistic, by the name that it has in a table."""

from voirdire.core.judgments.votes.sweep import METRICS as VOTE_METRICS
from voirdire.core.report.audit_glossary import AUDIT_GLOSSARY
from voirdire.core.report.panel_glossary import PANEL_GLOSSARY
from voirdire.core.trees.counts import METRICS

GLOSSARY = {
    **{metric.capitalize(): sentence for metric, sentence in METRICS.items()},
    **PANEL_GLOSSARY,
    **AUDIT_GLOSSARY,
    "Coverage": VOTE_METRICS["coverage"][2],
    "Accepted": "Those whose score lies above the threshold.",
    "Value (95% interval)": "The exact binomial interval, with each verdict as one trial.",
    "AUROC": "The chance that a true claim scores above a false one: 0.5 is chance.",
    "AUROC (95% interval)": "The chance that a true claim scores above a false one: 0.5 is chance.",
    "AUROC difference": "The first condition's AUROC minus the second's, on the same claims.",
    "Accuracy difference": "The first condition's share of right verdicts minus the second's, on the same claims.",
    "DeLong p": "How often two equally good conditions would differ this much in AUROC.",
    "McNemar p": "How often gains and losses would be this uneven if the conditions were equally good.",
    "Verdicts gained": "Claims that the first condition gets right and the second wrong.",
    "Verdicts lost": "Claims that the second condition gets right and the first wrong.",
    "Verdicts flipped": "The claims whose verdict changes.",
    "Held-out accuracy": "Accuracy on the claims left out while the most accurate threshold was chosen.",
    "Step AUROC": "The chance that a sound step scores above a flawed one, with its 95% interval.",
    "Tree AUROC": "The chance that a true tree's weakest step scores above a false tree's.",
    "First error located": "Flawed chains whose first step at or below the threshold is the true first error.",
    "Share true": "The share of true claims, with its interval where the method gives one.",
    "Mean rating": "The mean of the true ratings, with its interval where the method gives one.",
    "Corrected": "The judges' figure, corrected by their errors on the checked items.",
    "Checked only": "The figure from the checked items alone, each weighted by the inverse of its chance.",
    "Judges only": "The judges' own figure on all items, which is as biased as they are.",
    "Labels": "How many were checked.",
    "Win rate": "The share of its pairs that the system wins, with a tie as half a win.",
    "Possible ranks": "The ranks that the data does not rule out. These sets hold for all systems at once.",
    "Overrated by": "The judge's error on its own family's outputs, less its error on the others.",
    "By other judges": "The same figure for the judges of other families.",
    "Fixed": "Answers that the new judge gets right, or nearer, where the old one did not.",
    "Broken": "Answers that the old judge got right, or nearer, where the new one does not.",
    "Gain": "By how much the new judge is better on the same items, with its paired interval.",
    "Permutation p": "How often shuffled truths let the same search, over all settings, do as well.",
    "Alpha": "Krippendorff's alpha, with the distance that suits the scale: 1 is perfect agreement, and 0 is chance.",
    "Mean": "The judge's mean credence.",
    "Bias": "Points by which the judge lies above the reference, or above the panel where that is only true or false.",
    "Spread": "The standard deviation of the credences.",
    "Brier": "Mean squared error against the expert's true or false: 0 is perfect, and always saying 50 gives 0.25.",
}
