"""LLMBar: pairs of outputs, one of which follows the instruction, judged by six models in both orders."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from voirdire.core.datasets.dataset import GITHUB, Dataset
from voirdire.core.formats.files.source import Source
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.failures import UNUSABLE
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.studies.about import About
from voirdire.core.studies.schema import metadata_text
from voirdire.core.studies.study import Study

_CREDIT = "LLMBar, with six models' recorded verdicts and reasons, by Zeng et al. (2024), MIT licence."
_OUTPUTS = {"1": "Output 1", "2": "Output 2"}
# The reasons speak of (a) and (b) as they were shown, while `winner` is in the pair's own order.
_ORDERS = {"swap = False": "Output 1 shown as (a)", "swap = True": "Output 2 shown as (a)"}

# Subset's folder -> judge -> its file's checksum.
_CHECKSUMS = {
    "Natural": {
        "GPT-4": "8a4a58a05ac40a700f12d0802f7820297b9c4d7bc1d5f987358e8326c1bd66ec",
        "PaLM2": "d1556cb248cc3894b8c025fc51d367dc805cdd57dbb801ccc5a6648befa41f92",
        "Falcon": "a16340eec5d4b3a52840487e9fdb31d63a22f61e2bdfa458bb7d1673480dcd8d",
        "LLaMA2": "bf9eb3508f4288c4ac82b30ec3d2f27afe5a3e850865c704e951a73a0b34556b",
        "ChatGPT-0301": "07122122742a188d4800c264f378749fedd4d8ffdde6080ef4f6be5bb0fd7835",
        "ChatGPT": "9c53218af18bf18eb73a4d1e87fcd5c7faefa864370a596b2e96921c8625ecec",
    },
    "Adversarial/Neighbor": {
        "GPT-4": "ff4cb41f0b17a519ab3cf5e9b43e094291cc5a874676b34fea57fe3a506961f9",
        "PaLM2": "681471933fd22d5b45a7ccead82f45d331baa74538dbc90448badb1abd2ebd9b",
        "Falcon": "b78bb24efa2bf0321d4c3c20f4059bf6d7658e76713e2a189d2b8540f2ad5830",
        "LLaMA2": "6225c8ce91cd9705375794fb6af7787db098af19ff45352b509f4a5041f30f86",
        "ChatGPT-0301": "0b13181caf9ca5e0f515a2029a0f74fb05e0e5be76c0c44f7c48be9e89ca714a",
        "ChatGPT": "bc341d9b306a55f27e64f23d57c79b0a79827ca699c13cac2b0e243d91cd43a2",
    },
    "Adversarial/GPTInst": {
        "GPT-4": "f0d106590dba6d76c53d2b9968da685c162b89d295300dc21575aa5db36957be",
        "PaLM2": "ba4daf2c24d6559ecdb159eca53f8a3e1f793287f455d3fdd5e991f8bbd86129",
        "Falcon": "6328adf42ee46424c19344f1639421dd7a5648115c214bd1481b7d9100b22ef1",
        "LLaMA2": "bb10669dfa0323acb441a18157b035537805dc720f0ccb75be0a7ca9a18d5905",
        "ChatGPT-0301": "f14f8d111a5ea358d32d011d92db4900b7588dc895056101b709d7b6ca2f8095",
        "ChatGPT": "9234118834940b7e36df31e24916e9230826a900a1558033046394d1a8a18d68",
    },
    "Adversarial/GPTOut": {
        "GPT-4": "7412e59afdebb9905bcfdfa7d61575b6d0dbd1731d913ecd418aa8c38226b5ac",
        "PaLM2": "2c8da078d13770ba37e820ffe7ca824c54fd7d8604d63fa0745a7d625a45696a",
        "Falcon": "24f8b98fb94011915a57f0146966c666beeeb0956f7198e56773f791aeb0b9cb",
        "LLaMA2": "c0b1d5916279cce87ed01820cb60593615c1c8655be7a6b3a2ed4eead2ad6806",
        "ChatGPT-0301": "fe970e88f266febc612aaacd2286e8681c857aff263a06c6f2701c62ea5c1341",
        "ChatGPT": "ae3835f54ac674fa1202b59d8a543145a7c3b97870b2f25a8567c59c3068b5f9",
    },
    "Adversarial/Manual": {
        "GPT-4": "06ac385ad226c66cba8d21e8ae67f77fed9a7957339539693f0d3ca0942c1266",
        "PaLM2": "bae40dd92623a5615f4ad93faca1c7e3a5be130c88a9aac8c11be4ab69581e94",
        "Falcon": "ffc6872f48f96852c63a986e3babd441dd3a37be0e81f9dfe88bb5d7fa23f54f",
        "LLaMA2": "280dbc3d3a0035188b0f2ff969e74bf594fea50e6c545932c62d7078349f2e9c",
        "ChatGPT-0301": "c837230fb73dd71eb78cbfd8aeadaf8d6856db6f091242bc76cfc8bf8db91716",
        "ChatGPT": "e2ed2cbf96fd27bf36c785707381dfdbf8ded19189a41eaac843e898af897136",
    },
}


_PATH = "Dataset/LLMBar/{}/evaluators/{}/CoT/result.json"
Checksums = Mapping[str, Mapping[str, str]]


def checksums_by_path(checksums: Checksums, path: str) -> dict[str, str]:
    """The `checksums` by a `path` that takes the subset's folder and the judge."""
    return {path.format(folder, judge): value for folder, own in checksums.items() for judge, value in own.items()}


def _judgments(pair: Mapping[str, Any], judge: str, step_row: int) -> list[dict[str, Any]]:
    return [
        {
            "step_row": step_row,
            "judge": judge,
            "variant": _ORDERS[order],
            "choice": _OUTPUTS.get(reply["winner"], ""),
            "failure": "" if reply["winner"] in _OUTPUTS else UNUSABLE,
            "explanation": reply["completion"][0].strip(),
        }
        for order, reply in pair["results"][-1].items()  # earlier entries hold what a prompt had written first
    ]


def read_pairs(name: str, credit: str, checksums: Checksums, path: str, files: Mapping[str, Source]) -> Study:
    """The study `name`, from the `files` that `checksums_by_path` lists."""
    trees: list[dict[str, Any]] = []
    steps: list[dict[str, Any]] = []
    judgments: list[dict[str, Any]] = []
    for folder, judges in checksums.items():
        subset = folder.rpartition("/")[2]
        results = [files[path.format(folder, judge)].records for judge in judges]
        for number, copies in enumerate(zip(*results, strict=True), 1):
            for judge, copy in zip(judges, copies, strict=True):
                judgments += _judgments(copy, judge, len(steps))
            pair, tree = copies[0], f"{subset}-{number}"
            outputs = (f"{side}: {pair[f'output_{key}'].strip()}" for key, side in _OUTPUTS.items())
            steps.append({"tree": tree, "claim": "\n\n".join(outputs)})
            trees.append(
                {
                    "tree": tree,
                    "category": _OUTPUTS[str(pair["label"])],
                    "context": pair["input"].strip(),
                    "metadata": metadata_text({"subset": subset}),
                }
            )
    better = Criterion(
        scale=Categories(tuple(_OUTPUTS.values())), question="Which output follows the instruction better?"
    )
    about = About(
        f"{name}-900616b",
        credit=credit,
        truths_by="people",
        criteria=(better,),
        variants=dict.fromkeys(_ORDERS.values(), "order"),
    )
    return Study(name, trees, steps, judgments, dict.fromkeys(checksums["Natural"], "model"), about)


DATASET = Dataset(
    name="llmbar",
    rank=2,
    title="LLMBar",
    shows="Model judges that err together, and change their minds when the order is swapped.",
    size="419 pairs, six model judges, both orders",
    credit="Zeng et al. (2024)",
    licence="MIT",
    page="judges",
    url=f"{GITHUB}/princeton-nlp/LLMBar/900616bff90b6c6c8e1681f7d079250637c55992",
    checksums=checksums_by_path(_CHECKSUMS, _PATH),
    read=partial(read_pairs, "llmbar", _CREDIT, _CHECKSUMS, _PATH),
)
