"""One sentence for each statistic of runs and collaborators, by the name that it has in a table."""

from voirdire.core.panels.scores import SCORES

PANEL_GLOSSARY = {
    **dict(SCORES.values()),
    "Unusable": "Replies that gave no single answer. Each counts as wrong.",
    "Server failed": "Requests that the server never answered. They are in no score.",
    "Not asked": "Questions that were never put to it, or did not fit it. They are in nobody's score.",
    "Rescued": "Questions that this method gets right and the one it is compared with gets wrong.",
    "Spoiled": "Questions that this method gets wrong and the one it is compared with gets right.",
    "Changed in repeats": "Answers in the later repeats that are not those of the first.",
    "Changed in shuffles": "Answers that changed when the order of collaborators and candidates was shuffled.",
    "Weight": "The power to which the calibrated detective raises this member's probabilities before it multiplies.",
    "Rank on dev": "The collaborator's place by macro F1 on the dev questions.",
    "No reading": "Giving each rule family's commonest answer, or the commonest letter, without reading the question.",
    "Gain over no reading": "The paired 95% interval of question accuracy minus the no-reading baseline's.",
    "Before tuning": "Question accuracy on dev before tuning.",
    "Contexts cut": "Training and dev questions whose context was shortened to fit the model.",
    "F1 difference": "The 95% interval of this row's macro F1 minus the row above's, on the same questions.",
    "Accuracy difference": "The 95% interval of this row's question accuracy minus the row above's.",
}
