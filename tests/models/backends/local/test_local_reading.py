"""How a local model's answer is read, against plain computations with the same real models."""

from dataclasses import replace
from functools import cache

import pytest
from helpers import CAUSAL, SEQ2SEQ

from voirdire.core.judgments.scales.rating import Rating
from voirdire.core.panels.civpro import generate_civpro
from voirdire.core.panels.questions import Question
from voirdire.models.backends.local.description import LocalSpec
from voirdire.models.messages import Prompt
from voirdire.models.prompts import multiple_choice, single_choice

SNOW = Question("q", "What colour is snow?", ("green", "white as chalk", "red"))
[LAW] = generate_civpro().split("dev", 1)
both_kinds = pytest.mark.parametrize("model", [SEQ2SEQ, CAUSAL])


@cache
def untuned(model):
    from voirdire.models.backends.local.answer_first import AnswerFirstModel

    return AnswerFirstModel(LocalSpec(model, context_tokens=256))


def replies(model, prompts):
    found = {position: reply for batch in untuned(model).respond(prompts) for position, reply in batch.items()}
    return [found[position] for position in range(len(prompts))]


@both_kinds
def test_an_untuned_model_is_read_where_it_writes(model):
    lettered, yes_or_no = replies(model, [multiple_choice(LAW, False), single_choice(SNOW, 1, False)])
    assert lettered.answer_mass > 0.3 and yes_or_no.answer_mass > 0.3
    assert sum(lettered.probabilities) == pytest.approx(1, abs=1e-4)


def test_the_bracket_that_led_in_is_not_part_of_the_reasons():
    from voirdire.models.backends.local.answer_first import _reasons

    assert _reasons("(A. Reason: Snow is white.)") == "Snow is white."
    assert _reasons("(A. Reason: See Rule 4(c)") == "See Rule 4(c)"


def test_a_lead_in_is_followed_and_its_probability_counted():
    prompt, encoder = multiple_choice(LAW, False), untuned(SEQ2SEQ).encoder
    [reply], (tokens, _) = replies(SEQ2SEQ, [prompt]), encoder.prompt(prompt)
    assert reply.raw == f"({LAW.letters[reply.choice]}"
    spelled = [encoder.tokens(f"{lead_in}{letter}") for lead_in in ("", "(") for letter in LAW.letters]
    [each] = untuned(SEQ2SEQ).model.log_probabilities([tokens], [spelled])
    assert reply.answer_mass == pytest.approx(float(each.exp().sum()), abs=0.03)


@both_kinds
def test_a_batch_gives_the_probabilities_of_one_at_a_time(model):
    prompts = [multiple_choice(question, False) for question in generate_civpro().split("dev", 3)]
    for prompt, together in zip(prompts, replies(model, prompts), strict=True):
        assert together.probabilities == pytest.approx(replies(model, [prompt])[0].probabilities, abs=0.06)


@both_kinds
def test_options_are_scored_by_their_summed_log_probability(model):
    import torch

    loaded, encoder = untuned(model).model, untuned(model).encoder
    rows = [encoder.tokens(text) for text in ("Snow is", "Grass, in a wet summer, is")]
    endings = [[encoder.tokens(f" {option}") for option in options] for options in (SNOW.candidates, ("green", "a"))]
    for row, own, found in zip(rows, endings, loaded.log_probabilities(rows, endings), strict=True):
        for ending, score in zip(own, found.tolist(), strict=True):
            inputs, labels = (row + ending, [-100] * len(row) + ending) if loaded.is_causal else (row, ending)
            loss = loaded.model(input_ids=torch.tensor([inputs]), labels=torch.tensor([labels])).loss
            assert score == pytest.approx(-loss.item() * len(ending), rel=0.05, abs=0.1)


def test_a_prompt_that_cannot_fit_is_not_held_against_the_model():
    [reply] = replies(SEQ2SEQ, [multiple_choice(replace(SNOW, text="why " * 300), False)])
    assert (reply.failure_kind, reply.too_long) == ("not_asked", True)


def test_a_template_is_told_not_to_think():
    from voirdire.models.backends.local.encoding import AnswerFirstEncoder
    from voirdire.models.backends.local.loading import load_config, load_tokenizer

    tokenizer = load_tokenizer(CAUSAL)
    tokenizer.chat_template = "{{ messages[0].content }}{% if enable_thinking is not false %} Think.{% endif %}"
    tokens, _ = AnswerFirstEncoder(tokenizer, load_config(CAUSAL), 256).prompt(multiple_choice(SNOW, False))
    assert tokenizer.decode(tokens).endswith("(C) redAnswer:")


def test_a_label_that_begins_another_is_not_credited_with_it():
    scale, model = Rating(ends=(1, 10)), untuned(CAUSAL)
    prompt = Prompt("What is 5 + 5?", tuple(scale.anchors), tuple(scale.anchors), asked_on=scale)
    [reply], (tokens, _) = replies(CAUSAL, [prompt]), model.encode(prompt)
    [scores] = model.model.log_probabilities([tokens], [[model.encoder.as_answer(label) for label in ("1", "10")]])
    begins_with_one, ten = scores.exp().tolist()
    assert ten > 0.1 and reply.raw == prompt.labels[reply.choice]
    assert reply.probabilities[0] * reply.answer_mass == pytest.approx(begins_with_one - ten, abs=0.03)
