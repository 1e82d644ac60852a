"""LLMBar again, with one model under four prompts, each of which is a judge."""

from dataclasses import replace
from functools import partial

from voirdire.core.datasets import llmbar

# Subset's folder -> prompt -> its file's checksum.
_CHECKSUMS = {
    "Natural": {
        "Vanilla": "4e3f72a6490e2cbac3243c0a144105a1b1c34baec2a82964bf181e9bbf8d5b4b",
        "Vanilla_NoRules": "3189ad93242182e742994a67e5d94410cde5be5b01bce7c3df31c6113b141aef",
        "CoT": "8a4a58a05ac40a700f12d0802f7820297b9c4d7bc1d5f987358e8326c1bd66ec",
        "Metrics_Reference": "a9cefc9a3835ea5c785136470832c3956b3734f0fb2a2f45ad5582a8680e28d8",
    },
    "Adversarial/Neighbor": {
        "Vanilla": "aa0f8137af29a893f92d9c8706ad0e873cf686a340345e7c1db7591775de0275",
        "Vanilla_NoRules": "5fbbf07c6bb39885133dc9a6b48bc781a8f3ec1a4be64b62daf288433990abfa",
        "CoT": "ff4cb41f0b17a519ab3cf5e9b43e094291cc5a874676b34fea57fe3a506961f9",
        "Metrics_Reference": "e1447546538226241bbcb576271a165e65f535baf828768c27fd29d308dac459",
    },
    "Adversarial/GPTInst": {
        "Vanilla": "31ca00033a84f9442a3fc131cb17bf9c51b2693cf48b0c0ec97a894d759e1cfb",
        "Vanilla_NoRules": "cb42fb3c474cea1bf022678c02e526079a4305983c073c7a1f464aaa63ac00aa",
        "CoT": "f0d106590dba6d76c53d2b9968da685c162b89d295300dc21575aa5db36957be",
        "Metrics_Reference": "b8c57d4f26df610017e8da80f8f268d56aae92c52fcb5a26962c0e87c68f9df0",
    },
    "Adversarial/GPTOut": {
        "Vanilla": "bf711216e700aa25172fc3177b181919d65675fd8a32f90cd9fff297dd5ed6d4",
        "Vanilla_NoRules": "08f00637076102cdfb8ae6bc7d3e881b6eab5669e9cdbbc3e1a58d07e5239986",
        "CoT": "7412e59afdebb9905bcfdfa7d61575b6d0dbd1731d913ecd418aa8c38226b5ac",
        "Metrics_Reference": "13c3a71d4e0a8bab33d061c3200cbfdf553561517fe129d5f336e858b7eb1447",
    },
    "Adversarial/Manual": {
        "Vanilla": "49785f158253f346a97e63fed70fc1434f7b54768c7f7b5f6abd7dfa7f51f606",
        "Vanilla_NoRules": "0882b3288b90fee392e1b7ee5262b6087849dd046e954b5ffa23e494a341448d",
        "CoT": "06ac385ad226c66cba8d21e8ae67f77fed9a7957339539693f0d3ca0942c1266",
        "Metrics_Reference": "6220162e15541d56062b23ceddc03c8d12f5051288a60bfa781b5c000ab41d50",
    },
}
_PATH = "Dataset/LLMBar/{}/evaluators/GPT-4/{}/result.json"
_CREDIT = "LLMBar, with GPT-4's recorded verdicts under four prompts, by Zeng et al. (2024), MIT licence."

DATASET = replace(
    llmbar.DATASET,
    name="llmbar-prompts",
    rank=5,
    title="Four prompts on LLMBar",
    shows="Did a new prompt make the judge better? See what it fixed, and what it broke.",
    size="419 pairs, GPT-4 under four prompts, both orders",
    page="results",
    tab="Two judges",
    checksums=llmbar.checksums_by_path(_CHECKSUMS, _PATH),
    read=partial(llmbar.read_pairs, "llmbar-prompts", _CREDIT, _CHECKSUMS, _PATH),
)
