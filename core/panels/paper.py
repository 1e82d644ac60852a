"""The figures that the CLUEDO paper (Benedetto et al., SemEval-2024 Task 5) gives for its three questions."""

from voirdire.core.panels.runs import ALONE, DETECTIVE

SOURCE = "Benedetto et al. (2024), on SemEval's civil-procedure questions"

# An experiment's kind -> a model -> its macro F1 on dev in the condition that the paper favours, and in the other.
CONTRASTS = {
    "prompting": {
        "Flan-T5 XXL, zero-shot": (0.59, 0.32),
        "GPT-4, zero-shot": (0.66, 0.44),
        "Llama 2 13B, zero-shot": (0.59, 0.54),
        "Llama 2 7B, zero-shot": (0.51, 0.52),
        "Mistral 7B, zero-shot": (0.54, 0.52),
        "Zephyr 7B, zero-shot": (0.50, 0.44),
    },
    # Its 13B pair is left out, since that changes the prompting too.
    "analysis": {"Llama 2 7B, tuned": (0.56, 0.47), "Llama 2 7B, tuned, single choice": (0.44, 0.44)},
    "order": {},
}

# A method -> a split -> its macro F1, and the standard deviation over five repeats.
METHODS = {
    "best_collaborator": {"dev": (0.66, 0.001), "test": (0.69, 0.001)},
    "agreement": {"dev": (0.65, 0.001), "test": (0.65, 0.001)},
    ALONE: {"dev": (0.63, 0.038), "test": (0.77, 0.022)},
    DETECTIVE: {"dev": (0.74, 0.017), "test": (0.77, 0.017)},
}
