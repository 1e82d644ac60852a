"""A tuned model that writes its analysis, and then chooses by the probability of each option's own text."""

from typing import Any

from voirdire.core.panels.opinions import likeliest
from voirdire.models.backends.base import Prompt, Reply
from voirdire.models.backends.local.base import LocalModel
from voirdire.models.backends.local.description import LocalSpec
from voirdire.models.backends.local.encoding import ANSWER_CUE, AnalysisFirstEncoder, Encoded
from voirdire.models.backends.local.generation import LanguageModel, without_loops


class AnalysisFirstModel(LocalModel):
    """It writes an analysis whether or not one is asked for, since its answer rests on it."""

    def __init__(self, spec: LocalSpec) -> None:
        self.model = LanguageModel(spec)
        self.encoder = AnalysisFirstEncoder(
            self.model.tokenizer,
            self.model.model.config,
            spec.context_tokens,
            spec.analysis_tokens,
            spec.analysis_sees_options,
        )

    def encode(self, prompt: Prompt) -> Encoded:
        self.encoder.choice_prompt(prompt, "")  # the options must fit too
        return self.encoder.analysis_prompt(prompt)

    def answer(self, prompts: list[Prompt], encoded: list[Encoded]) -> list[Reply]:
        steps = []  # decoding is greedy, so each step's likeliest token is the one that is written

        def note_step(_: Any, logits: Any) -> Any:
            steps.append(logits.float().log_softmax(1).amax(1).tolist())
            return logits

        written = self.model.write([tokens for tokens, _ in encoded], self.encoder.analysis_tokens, note_step)
        texts = [self.model.text(tokens) for tokens in written]
        analyses = [without_loops(text) for text in texts]
        read = [self.encoder.choice_prompt(*pair) for pair in zip(prompts, analyses, strict=True)]
        options = [[self.encoder.completion(option) for option in prompt.options] for prompt in prompts]
        scores = self.model.log_probabilities([tokens for tokens, _ in read], options)

        replies = []
        for row, prompt in enumerate(prompts):
            probabilities = tuple(round(value, 6) for value in scores[row].softmax(0).tolist())
            choice = likeliest(probabilities, prompt.options) if prompt.given is None else prompt.given
            first_step = 0 if self.model.is_causal else len(encoded[row][0]) + len(written[row])
            replies.append(
                Reply(
                    value=choice,
                    probabilities=probabilities,
                    explanation=analyses[row],
                    raw=f"{texts[row]}\n{ANSWER_CUE} {prompt.options[choice]}",
                    truncated=encoded[row][1] or read[row][1],
                    tokens=first_step + len(read[row][0]) + len(options[row][choice]),
                    answer_mass=round(min(1.0, float(scores[row].exp().sum())), 4),
                    analysis_log_probability=round(sum(step[row] for step in steps[: len(written[row]) + 1]), 4),
                )
            )
        return replies
