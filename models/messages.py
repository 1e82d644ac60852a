"""What a model is asked, and what it replies."""

from dataclasses import dataclass

from voirdire.core.judgments.failures import UNUSABLE

CONTEXT = "\x00context\x00"


@dataclass(frozen=True)
class Prompt:
    """A choice among `labels`, which stand for `options`.

    `text` holds the marker CONTEXT where `context` goes, since that is the only part that may be cut.
    With `given`, the choice is already made and a local model only explains it. With `graded`, what is wanted is
    the probability of the first label, which an endpoint is asked to state as a number.
    `stem` is `text` without the options, for a local model that writes its analysis before it sees them.
    `groups` name what the prompt is about, such as its tree: a batch can be split so that no part holds two prompts
    of one group. `key` is the reply's place in the cache, which the Asker fills in.
    """

    text: str
    labels: tuple[str, ...]
    options: tuple[str, ...]
    context: str = ""
    explain: bool = False
    given: int | None = None
    graded: bool = False
    stem: str = ""
    groups: tuple[str, ...] = ()
    key: str = ""

    def filled(self, context: str | None = None) -> str:
        """The words that are sent. `context` stands in for the prompt's own where that had to be cut."""
        return self.text.replace(CONTEXT, self.context if context is None else context).strip()


@dataclass(frozen=True)
class Reply:
    """`failure` says in words why there is no answer, and `failure_kind` whose fault that is: the model's by default.

    `answer_mass` is the share of a local model's probability that lay on the answers where they were read.
    `cut_off` marks a `raw` text that the token limit ended, and `truncated` a prompt whose context was cut.
    `too_long` marks a prompt that did not fit at all, and might in fewer words.
    """

    choice: int | None = None
    probabilities: tuple[float, ...] = ()
    analysis: str = ""
    raw: str = ""
    failure: str = ""
    failure_kind: str = ""
    truncated: bool = False
    tokens: int = 0
    answer_mass: float | None = None
    cut_off: bool = False
    too_long: bool = False

    def __post_init__(self) -> None:
        if self.failure and not self.failure_kind:
            object.__setattr__(self, "failure_kind", UNUSABLE)
