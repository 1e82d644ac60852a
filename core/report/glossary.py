"""One sentence for each statistic, by the name that it has in a table."""

from voirdire.core.report.audit_glossary import AUDIT_GLOSSARY
from voirdire.core.report.panel_glossary import PANEL_GLOSSARY
from voirdire.core.trees.counts import METRICS, metric_label

GLOSSARY = {
    **{metric_label(metric): sentence for metric, sentence in METRICS.items()},
    **PANEL_GLOSSARY,
    **AUDIT_GLOSSARY,
    "Value (95% interval)": "The exact binomial interval, with each tree as one trial.",
    "AUROC": "The chance that a true tree scores above a false one: 0.5 is chance.",
    "AUROC (95% interval)": "The chance that a true tree scores above a false one: 0.5 is chance.",
    "AUROC difference": "The deeper version's AUROC minus the shallower one's, on the same trees.",
    "DeLong p": "How often two equally good depths would differ this much in AUROC.",
    "McNemar p": "How often gains and losses would be this uneven if the depths were equally good.",
    "Verdicts gained": "Trees that the deeper version gets right and the shallower one wrong.",
    "Verdicts lost": "Trees that the shallower version gets right and the deeper one wrong.",
    "Verdicts flipped": "Trees whose verdict changes.",
    "Held-out accuracy": "Accuracy on trees left out while the most accurate threshold was chosen.",
    "Step AUROC": "The chance that a sound step scores above a flawed one, with its 95% interval.",
    "Tree AUROC": "The chance that a true tree's weakest step scores above a false tree's.",
    "First error located": "Flawed chains whose first step at or below the threshold is the true first error.",
    "Share true": "The share of true trees, with its interval where the method gives one.",
    "Permutation p": "How often shuffled truths let the same search, over all settings, do as well.",
    "Alpha": "Krippendorff's alpha for interval data: 1 is perfect agreement, and 0 what chance would give.",
    "Mean": "The judge's mean credence.",
    "Bias": "Points by which the judge lies above the panel on the same steps.",
    "Spread": "The standard deviation of the credences.",
    "Brier": "Mean squared error against the expert's true or false: 0 is perfect, and always saying 50 gives 0.25.",
}
