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
    "Gain from the opinions": "The detective's accuracy minus its accuracy alone, with a paired 95% interval.",
    "Gain over the vote": "The detective's accuracy minus the majority vote's, with a paired 95% interval.",
    "Mean confidence": "The mean chance that it gives its own answer. An honest one is close to its accuracy.",
    "AUROC of the weakest link": "How often a right answer's weakest step scores above a wrong answer's.",
    "AUROC of the confidence": "How often a right answer is given with more confidence than a wrong one.",
    "Tells right from wrong": "The AUROC of its confidence: how often a right answer has more than a wrong one.",
    "Seeds": "How many times each condition was trained. A question earns its mean over them.",
}
