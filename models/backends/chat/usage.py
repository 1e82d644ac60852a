"""What a server's count of tokens betrays: that it cut the prompt, or that its window ended the reply."""

import re
from typing import Any

from voirdire.models.backends.chat.completions import field

# No window is smaller. A count below it is made up, or leaves out what the server had cached.
_SMALLEST_WINDOW = 250
# Tokenizers seldom join any of these: three digits, a few letters of a script without spaces, or a word.
_CJK, _THAI_AND_KIN = r"\u3040-\u30ff\u3400-\u9fff", r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_PIECE = re.compile(rf"\d{{1,3}}|[{_CJK}]{{1,3}}|[{_THAI_AND_KIN}]{{1,6}}|[^\W_][^\s!-@\[-`{{-~{_CJK}]{{0,19}}")
_FEWEST_TOKENS_A_PIECE = 0.8


def fewest_tokens(text: str) -> float:
    """Fewer than any usual tokenizer makes of `text`. Spaces and punctuation, which pack tightly, count for nothing."""
    return _FEWEST_TOKENS_A_PIECE * len(_PIECE.findall(text))


def tokens_read(completion: Any) -> int | None:
    """How many tokens of the prompt the model saw, cached or not. None where the `completion` does not show that."""
    read, cached = _count(completion, "prompt_tokens"), _count(completion, "prompt_tokens_details", "cached_tokens")
    # OpenAI's count includes the cached tokens, so one that is smaller does not. Nor does Anthropic's.
    apart = sum(_count(completion, f"cache_{how}_input_tokens") for how in ("read", "creation"))
    read += max(apart, cached if cached > read else 0)
    return read if read >= _SMALLEST_WINDOW else None


def tokens_written(completion: Any) -> int | None:
    """Thinking included, which Gemini counts only in the total. None where the `completion` does not show that."""
    in_total = _count(completion, "total_tokens") - _count(completion, "prompt_tokens")
    is_counted = tokens_read(completion) and isinstance(field(completion, "usage", "completion_tokens"), int)
    return max(_count(completion, "completion_tokens"), in_total) if is_counted else None


def _count(completion: Any, *path: str) -> int:
    return value if isinstance(value := field(completion, "usage", *path), int) else 0
