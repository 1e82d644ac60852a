"""Download local models ahead of their first use, and say how far that has come. Nothing here loads torch."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from voirdire.core.errors import VoirdireError

_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json")
_SMALL_FILES = (".json", ".model", ".txt", ".jinja")
_SECONDS_BETWEEN_REPORTS = 0.3


@dataclass(frozen=True)
class Fetching:
    """The `model` that is being fetched, and the bytes `done` of the `total` of all models."""

    model: str
    done: int
    total: int


def is_at_hand(model: str) -> bool:
    """Whether the `model` is a folder, or its weights are in Hugging Face's cache. The network is not asked."""
    from huggingface_hub import try_to_load_from_cache

    try:
        return Path(model).exists() or any(isinstance(try_to_load_from_cache(model, name), str) for name in _WEIGHTS)
    except (ValueError, OSError):  # no id and no path at all
        return False


def config_file(model: str) -> Path | None:
    """The `model`'s config.json, if it is in its folder or in Hugging Face's cache. The network is not asked."""
    from huggingface_hub import try_to_load_from_cache

    try:
        found = Path(model, "config.json") if Path(model).is_dir() else try_to_load_from_cache(model, "config.json")
    except (ValueError, OSError):  # no id and no path at all
        return None
    return Path(found) if isinstance(found, str | Path) and Path(found).is_file() else None


def fetch(models: Sequence[str]) -> Iterator[Fetching]:
    """Download those of the `models` that are not at hand, reporting a few times a second."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    files = [(model, *file) for model in dict.fromkeys(models) if not is_at_hand(model) for file in _files(model)]
    total, finished, bars = sum(size for _, _, size in files), 0, []

    class Counting(tqdm):
        def __init__(self, *arguments: Any, **settings: Any) -> None:
            super().__init__(*arguments, **{**settings, "disable": True})  # type: ignore[no-untyped-call]
            self.received = settings.get("initial", 0)
            bars.append(self)

        def update(self, n: float | None = 1) -> None:
            self.received += n or 0

    worker = ThreadPoolExecutor(1)
    try:
        for model, name, size in files:
            bars.clear()
            download = worker.submit(hf_hub_download, model, name, tqdm_class=Counting)
            while wait([download], _SECONDS_BETWEEN_REPORTS).not_done:
                yield Fetching(model, finished + min(size, max((int(bar.received) for bar in bars), default=0)), total)
            if error := download.exception():
                raise _refusal(model, error) from error
            finished += size
            yield Fetching(model, finished, total)
    finally:
        worker.shutdown(wait=False)  # a visitor who leaves should not have to wait for the file


def _files(model: str) -> list[tuple[str, int]]:
    """What transformers would read, with sizes. The file that shows a model to be at hand comes last."""
    from huggingface_hub import HfApi, get_hf_file_metadata, hf_hub_url

    try:
        listed = HfApi().model_info(model, files_metadata=True, timeout=20).siblings or []
        sizes = {file.rfilename: file.size for file in listed if "/" not in file.rfilename}
        suffix = ".safetensors" if any(name.endswith(".safetensors") for name in sizes) else ".bin"
        wanted = [name for name in sizes if name.endswith(_SMALL_FILES) or (name.endswith(suffix) and "model" in name)]
        # A mirror's listing may give no sizes.
        return [
            (name, sizes[name] or get_hf_file_metadata(hf_hub_url(model, name)).size or 0)
            for name in sorted(wanted, key=lambda name: name in _WEIGHTS)
        ]
    except Exception as error:  # the client raises its transport's own errors too
        raise _refusal(model, error) from error


def _refusal(model: str, error: BaseException) -> VoirdireError:
    cause = str(error).strip().partition("\n")[0] or type(error).__name__
    return VoirdireError(
        f"The model “{model}” could not be fetched ({cause}). Check its name and the connection, set HF_TOKEN if it "
        "is gated, or name a folder that holds it."
    )
