"""What a collaborator is taught to write for one question, in either order."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from voirdire.core.panels.questions import Question
from voirdire.models.backends.local.description import ANALYSIS_FIRST
from voirdire.models.backends.local.encoding import AnalysisFirstEncoder, AnswerFirstEncoder
from voirdire.models.prompts import multiple_choice, single_choice
from voirdire.models.training.recipes import Recipe


@dataclass(frozen=True)
class Example:
    """`weights` has a loss weight for each token of the completion: 0 where the model only reads it."""

    prompt: list[int]
    completion: list[int]
    weights: list[float]
    truncated: bool
    only_chooses: bool = False


def _shuffled(question: Question, recipe: Recipe, random: Random) -> Question:
    # Shuffling stops the model from learning letters. An analysis from SemEval names them, so those stay.
    if question.row_ids and recipe.with_analysis:
        return question
    return question.reordered(question.shuffled_order(random))


class AnswerFirstExamples:
    """The letter, or yes or no, and then the analysis."""

    tasks_per_example = 1

    def __init__(self, tokenizer: Any, config: Any, recipe: Recipe) -> None:
        self.recipe, self.encoder = recipe, AnswerFirstEncoder(tokenizer, config, recipe.context_tokens)

    def example(self, question: Question, row: int, random: Random) -> Example:
        """`row` is the candidate that single-choice prompting asks about."""
        recipe = self.recipe
        if recipe.prompting == "single":
            prompt = single_choice(question, row, recipe.with_analysis)
            label = prompt.labels[row not in (question.right or ())]
        else:
            question = _shuffled(question, recipe, random)
            prompt = multiple_choice(question, recipe.with_analysis)
            label = prompt.labels[random.choice(question.right or ())]
        analysis = question.analysis if recipe.with_analysis else ""
        completion = self.encoder.completion(label, analysis, recipe.analysis_tokens)
        tokens, truncated = self.encoder.prompt(prompt, len(completion))
        return Example(tokens, completion, [float(recipe.answer_weight)] + [1.0] * (len(completion) - 1), truncated)


class AnalysisFirstExamples:
    """Two tasks: the analysis, and the right option's text. A causal model's example holds both."""

    def __init__(self, tokenizer: Any, config: Any, recipe: Recipe) -> None:
        self.recipe, sees_options = recipe, bool(recipe.analysis_sees_options)
        self.encoder = AnalysisFirstEncoder(
            tokenizer, config, recipe.context_tokens, recipe.analysis_tokens, sees_options
        )
        self.tasks_per_example = 1 if self.encoder.is_seq2seq else 2

    def example(self, question: Question, _: int, random: Random) -> Example:
        """A question without an analysis teaches only the choice."""
        question, encoder = _shuffled(question, self.recipe, random), self.encoder
        prompt = multiple_choice(question, explain=True)
        asked, truncated = encoder.analysis_prompt(prompt)
        analysis = encoder.analysis(question.analysis)
        read, _cut = encoder.choice_prompt(prompt, question.analysis)
        options = [encoder.completion(option) for option in question.candidates]
        right = options[random.choice(question.right or ())]
        deciding = _deciding_positions(right, options)
        choice_weights = [float(self.recipe.answer_weight) if i in deciding else 1.0 for i in range(len(right))]
        analysis_weights = [float(bool(question.analysis))] * len(analysis)
        if not encoder.is_seq2seq:
            only_read = [0.0] * (len(read) - len(asked) - len(analysis))
            return Example(asked, read[len(asked) :] + right, analysis_weights + only_read + choice_weights, truncated)
        if question.analysis and random.random() >= self.recipe.choice_share:
            return Example(asked, analysis, analysis_weights, truncated)
        return Example(read, right, choice_weights, truncated, only_chooses=True)


def _deciding_positions(right: list[int], options: Sequence[list[int]]) -> set[int]:
    """Where the right option first parts from each other one. The rest of it is only copied."""
    partings = (
        [i for i, pair in enumerate(zip(right, other, strict=False)) if pair[0] != pair[1]] for other in options
    )
    return {positions[0] for positions in partings if positions}


def example_maker(tokenizer: Any, config: Any, recipe: Recipe) -> AnswerFirstExamples | AnalysisFirstExamples:
    """The maker for the recipe's order."""
    maker = AnalysisFirstExamples if recipe.order == ANALYSIS_FIRST else AnswerFirstExamples
    return maker(tokenizer, config, recipe)
