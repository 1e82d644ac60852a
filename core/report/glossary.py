"""One sentence for each statistic, by the name that it has in a table."""

from voirdire.core.panels.scores import SCORES
from voirdire.core.trees.counts import METRICS, metric_label

GLOSSARY = {
    **{metric_label(metric): sentence for metric, sentence in METRICS.items()},
    **dict(SCORES.values()),
    "Value (95% interval)": "Wilson's interval, with each tree as one trial.",
    "AUROC": "The chance that a true tree scores above a false one: 0.5 is chance.",
    "AUROC (95% interval)": "The chance that a true tree scores above a false one, with DeLong's interval.",
    "AUROC difference": "The deeper version's AUROC minus the shallower one's, on the same trees.",
    "DeLong p": "How often two equally good depths would differ this much in AUROC.",
    "McNemar p": "How often gains and losses would be this uneven if the depths were equally good.",
    "Verdicts gained": "Trees that the deeper version gets right and the shallower one wrong.",
    "Verdicts lost": "Trees that the shallower version gets right and the deeper one wrong.",
    "Verdicts flipped": "Trees whose verdict changes.",
    "Held-out accuracy": "Accuracy on trees left out while the best-accuracy setting was chosen.",
    "Permutation p": "How often shuffled truths let the same search, over all settings, do as well.",
    "Alpha": "Krippendorff's alpha for interval data: 1 is perfect agreement, and 0 what chance would give.",
    "Mean": "The judge's mean credence.",
    "Bias": "Points by which the judge lies above the panel on the same steps.",
    "Spread": "The standard deviation of the credences.",
    "Brier": "Mean squared error against the expert's true or false: 0 is perfect, and always saying 50 gives 0.25.",
    "Brier on root steps": "The same on steps whose subclaims were to be assumed true, which the expert did not do.",
    "Failed": "Replies that gave no single answer; each counts as wrong.",
    "Rescued": "Questions that this method gets right and the one it is compared with gets wrong.",
    "Spoiled": "Questions that this method gets wrong and the one it is compared with gets right.",
    "Flipped verdicts": "Answers that changed when the order of collaborators and candidates was shuffled.",
    "Share flipped": "Flipped verdicts as a share of all shuffled answers.",
    "Weight": "The power to which a member's probabilities are raised before all are multiplied; fitted on dev.",
    "No reading": "Giving each rule family's commonest answer, or the commonest letter, without reading the question.",
    "Gain over no reading": "The paired 95% interval of question accuracy minus the no-reading baseline's.",
    "F1 before": "Macro F1 on dev before tuning.",
    "Contexts cut": "Training and dev questions whose context was shortened to fit the model.",
    "F1 difference": "The 95% interval of this row's macro F1 minus the row above's, on the same questions.",
}
