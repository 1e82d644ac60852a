"""Recipes, examples, adapters and memory, without training anything."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from helpers import CAUSAL, SEQ2SEQ

from voirdire.core.panels.civpro import generate_civpro
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question
from voirdire.core.store.collaborators import Collaborator
from voirdire.models.backends.cache import cache_key
from voirdire.models.backends.spec import local_spec
from voirdire.models.members import ModelPool
from voirdire.models.prompts import multiple_choice
from voirdire.models.training.dev_report import signs_of_collapse
from voirdire.models.training.recipes import DEFAULT_PANEL_MODELS, make_recipe

APPLE = Question("q", "Which one?", ("a red apple", "a red pear"), (0,), "word " * 500, "It is round.")
both_kinds = pytest.mark.parametrize("model", [SEQ2SEQ, CAUSAL])


def data_for(model, questions, **changes):
    from voirdire.models.backends.local.loading import load_config, load_tokenizer
    from voirdire.models.training.batches import TrainingData

    recipe = make_recipe("quick", context_tokens=160, **changes).suited_to(questions)
    return TrainingData(questions, load_tokenizer(model), load_config(model), recipe)


def first_examples(data):
    return [example for _, batch in zip(range(4), data.batches(), strict=False) for example in batch]


@both_kinds
@pytest.mark.parametrize("order", ["answer-first", "analysis-first"])
def test_loss_is_on_the_completion_and_truncation_cuts_only_context(model, order):
    from voirdire.models.training.batches import IGNORED

    data = data_for(model, [APPLE, replace(APPLE, context="", analysis="Round.")], order=order)
    batch = first_examples(data)
    _, targets, weights = data.collate(batch)
    assert data.truncated == 1
    for example, row, row_weights in zip(batch, targets, weights, strict=True):
        assert len(example.prompt) + (model == CAUSAL) * len(example.completion) <= 160
        assert "Which one?" in data.encoder.tokenizer.decode(example.prompt)
        assert row[row != IGNORED].tolist() == example.completion
        assert row_weights[row != IGNORED].tolist() == example.weights
        assert not row_weights[row == IGNORED].any()


@both_kinds
def test_the_analysis_is_taught_without_the_options_and_the_choice_at_its_deciding_token(model):
    data = data_for(model, [replace(APPLE, context="")])

    def text(example, least_weight):
        kept = [token for token, w in zip(example.completion, example.weights, strict=True) if w >= least_weight]
        return data.encoder.tokenizer.decode(kept, skip_special_tokens=True).strip()

    examples = first_examples(data)
    taught = {"It is round. a red apple"} if model == CAUSAL else {"It is round.", "a red apple"}
    assert {text(example, 1) for example in examples} == taught
    assert {text(example, 2) for example in examples} - {""} == {"apple"}
    assert all(("pear" in data.encoder.tokenizer.decode(e.prompt)) == e.only_chooses for e in examples)


def test_the_order_suits_the_questions():
    quick, civpro = make_recipe("quick"), generate_civpro().split("train")
    assert (quick.suited_to(civpro).order, quick.suited_to(civpro).analysis_sees_options) == ("analysis-first", False)
    same_words, pointing = [APPLE] * 5, [replace(APPLE, text=f"Which of the following is {n}?") for n in range(5)]
    assert quick.suited_to(same_words).order == "answer-first"
    for insisted in (make_recipe("quick", order="analysis-first").suited_to(same_words), quick.suited_to(pointing)):
        assert (insisted.order, insisted.analysis_sees_options) == ("analysis-first", True)
    assert quick.suited_to([replace(APPLE, analysis="")]).order == "answer-first"
    assert make_recipe("quick", prompting="single").suited_to(civpro).order == "answer-first"
    assert make_recipe("paper").order == "answer-first" and len(set(DEFAULT_PANEL_MODELS)) == 3


def test_an_adapter_stored_without_an_order_answers_first(workspace):
    stored = Collaborator("old", SEQ2SEQ, adapter="folder", recipe={"context_tokens": 512, "analysis_tokens": 48})
    assert local_spec(workspace, stored).order == "answer-first"


@pytest.mark.parametrize(("recipe", "reads_the_stem"), [({}, False), ({"order": "analysis-first"}, True)])
def test_an_answer_first_adapters_replies_keep_their_keys(workspace, recipe, reads_the_stem):
    backend = ModelPool(workspace).backend(Collaborator("tuned", SEQ2SEQ, adapter="folder", recipe=recipe))
    prompt = multiple_choice(APPLE, True)
    assert (cache_key(backend, prompt) != cache_key(backend, replace(prompt, stem=""))) == reads_the_stem


def test_a_collapse_is_named_and_sound_training_is_not():
    dev = generate_civpro().split("dev", 60)
    right, always_a = [Opinion(q.right[0], analysis=q.analysis) for q in dev], [Opinion(0)] * len(dev)
    wrong = [Opinion((q.right[0] + 1) % len(q.candidates)) for q in dev]
    assert signs_of_collapse(dev, right, always_a) == []
    assert "same letter for 60 of 60" in signs_of_collapse(dev, always_a, always_a)[0]
    assert "same analysis" in signs_of_collapse(dev, [replace(o, analysis="So.") for o in right], always_a)[0]
    assert "no better than not reading" in signs_of_collapse(dev, wrong, always_a)[0]
    assert signs_of_collapse(dev[:5], always_a[:5], always_a[:5]) == []


def test_of_a_model_that_also_sees_only_the_language_part_is_tuned(tmp_path, precision):
    import transformers

    from voirdire.models.backends.local.memory import TrainingLoad
    from voirdire.models.training.adapters import lora_model

    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    text = {**sizes, "vocab_size": 32, "num_key_value_heads": 1, "head_dim": 8}
    config = transformers.Gemma3Config(
        text_config=text, vision_config={**sizes, "image_size": 28, "patch_size": 14}, mm_tokens_per_image=4
    )
    transformers.Gemma3ForConditionalGeneration(config).save_pretrained(tmp_path)
    model = lora_model(str(tmp_path), make_recipe("quick", frozen_share=0.5), TrainingLoad(1, 8, 4))
    tuned = [name for name, weight in model.named_parameters() if weight.requires_grad]
    assert tuned and all("language_model.layers.1." in name for name in tuned)


@pytest.fixture
def small_t5(tmp_path):
    import transformers

    config = transformers.T5Config(vocab_size=32, d_model=16, d_kv=64, d_ff=16, num_layers=4, num_heads=2)
    transformers.T5ForConditionalGeneration(config).save_pretrained(tmp_path)
    return str(tmp_path)


def test_under_muon_a_layers_rate_follows_the_size_of_its_weights(small_t5, precision):
    from voirdire.models.backends.local.memory import TrainingLoad
    from voirdire.models.training.adapters import lora_model
    from voirdire.models.training.optimizers import make_optimizer, set_rate

    model = lora_model(small_t5, make_recipe("quick"), TrainingLoad(1, 8, 4))
    attention = model.get_encoder().block[0].layer[0].SelfAttention
    attention.q.base_layer.weight.data.fill_(1 / 16)  # exact in either precision
    attention.k.base_layer.weight.data.fill_(-0.5)

    def rates(name):
        optimizer = make_optimizer(model, make_recipe("quick", optimizer=name))
        set_rate(optimizer, 0.01)
        rate = {weight: group["lr"] for group in optimizer.param_groups for weight in group["params"]}
        return [rate[part["default"].weight] for part in (attention.q.lora_B, attention.k.lora_B, attention.k.lora_A)]

    assert rates("muon") == pytest.approx([0.00625, 0.05, 0.01])
    assert rates("adamw") == [0.01] * 3


def test_a_step_that_does_not_fit_whole_is_worked_out_a_layer_at_a_time(small_t5, precision, monkeypatch):
    import torch

    from voirdire.models.backends.local import memory
    from voirdire.models.training.adapters import lora_model

    def checkpointing_and_gradients(free_bytes):
        monkeypatch.setattr(memory, "free_memory", lambda _: free_bytes)
        model = lora_model(small_t5, make_recipe("quick"), memory.TrainingLoad(100, 1000, 4))
        tokens = torch.tensor([[3, 4, 5]], device=model.device)
        with torch.autocast(model.device.type, torch.bfloat16, enabled=precision == torch.bfloat16):  # as in a step
            loss = model(input_ids=tokens, decoder_input_ids=tokens, labels=tokens, use_cache=False).loss
        loss.backward()
        return model.is_activation_checkpointing, [float(w.grad.norm()) for w in model.parameters() if w.requires_grad]

    # A step keeps about 10**9 numbers whole, and a quarter of that a layer at a time.
    free = (2 * 10**9 * precision.itemsize, 5 * 10**8 * precision.itemsize)
    (roomy, expected), (tight, gradients) = map(checkpointing_and_gradients, free)
    assert (roomy, tight) == (False, True) and any(expected) and gradients == pytest.approx(expected, rel=1e-3)


def test_the_memory_check_counts_batch_and_context_but_not_pytorchs_cache(monkeypatch):
    import torch

    from voirdire.models.backends.local.loading import load_config
    from voirdire.models.backends.local.memory import TrainingLoad, free_memory

    def needed(batch, tokens, checkpointed=False):
        return TrainingLoad(batch, tokens, 8).activation_bytes(load_config(CAUSAL), 4, checkpointed=checkpointed)

    assert needed(4, 512) == 4 * needed(1, 512) < needed(1, 2048)
    assert needed(4, 512, checkpointed=True) < needed(4, 512) / 5
    for name, value in {"mem_get_info": (10, 100), "memory_reserved": 80, "memory_allocated": 5}.items():
        monkeypatch.setattr(torch.cuda, name, lambda _, value=value: value)
    assert free_memory(SimpleNamespace(type="cuda")) == 85
