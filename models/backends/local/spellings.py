"""The tokens with which a model may write an answer: “yes” or “ Yes”, “A” or “(A”, after a “(” or a “**”."""

import re
from collections import defaultdict

from voirdire.core.errors import VoirdireError
from voirdire.core.words import listing
from voirdire.models.backends.local.encoding import AnswerFirstEncoder

MOST_LEAD_INS = 3
_LEAD_IN = re.compile(r"""^[\s(\[*"']*""")


class Spellings:
    """With `only_taught`, a label has the one token that training uses, and nothing may lead in to it."""

    def __init__(self, encoder: AnswerFirstEncoder, *, only_taught: bool) -> None:
        self._encoder = encoder
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._known: dict[tuple[str, ...], list[list[int]]] = {}
        tokenizer = encoder.tokenizer
        if not only_taught:
            added = {*tokenizer.added_tokens_decoder, *tokenizer.all_special_ids}
            ordinary = [token for token in range(tokenizer.vocab_size) if token not in added]
            for token, text in zip(ordinary, tokenizer.batch_decode([[token] for token in ordinary]), strict=True):
                self._by_word[_LEAD_IN.sub("", text)].append(token)
        self.lead_ins = self._by_word[""]

    def of(self, labels: tuple[str, ...]) -> list[list[int]]:
        """Each label's tokens. A word counts in any letter case, but not a letter: “a” is the article."""
        if labels not in self._known:
            self._known[labels] = [
                sorted({taught, *(token for word in _cases(label) for token in self._by_word[word])})
                for label, taught in zip(labels, self._encoder.label_tokens(labels), strict=True)
            ]
        return self._known[labels]

    def in_full(self, labels: tuple[str, ...]) -> dict[tuple[int, ...], int]:
        """The tokens of each way to write out a label, longest first, with the label's position."""
        spelled = {
            (tuple(self._encoder.as_answer(word)), position)
            for position, label in enumerate(labels)
            for word in ({label, label.lower(), label.capitalize()} if len(label) > 1 else {label})
        }
        if len(dict(spelled)) < len(spelled):
            raise VoirdireError(f"This model's tokenizer cannot tell the answers {listing(labels)} apart.")
        return dict(sorted(spelled, key=lambda pair: (-len(pair[0]), pair)))


def _cases(label: str) -> set[str]:
    return {label, label.lower(), label.upper()} if len(label) > 1 else {label}
