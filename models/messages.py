"""What a model is asked, and what it replies."""

from dataclasses import dataclass

from pydantic import BaseModel

from voirdire.core.judgments.judgment import Judgment, also_takes
from voirdire.core.judgments.scales import Scale
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.judgments.scales.credence import Credence

CONTEXT = "\x00context\x00"
_MOST_TOKENS = 10**9


@dataclass(frozen=True)
class Prompt:
    """A choice among `labels`, which stand for `options`.

    `text` holds the marker CONTEXT where `context` goes, since that is the only part that may be cut.
    With `given`, the choice is already made and a local model only explains it. With `graded`, what is wanted is
    the probability of the first label, which an endpoint is asked to state as a number.
    `stem` is `text` without the options, for a local model that writes its analysis before it sees them.
    `groups` name what the prompt is about, such as its tree: a batch can be split so that no part holds two prompts
    of one group. `key` is the reply's place in the cache, which the Asker fills in.
    A judge is `asked_on` its criterion's scale, whose anchors are then the labels.
    A prompt with a `form` has no labels, and asks for a JSON object of that form.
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
    asked_on: Scale | None = None
    form: type[BaseModel] | None = None

    @property
    def scale(self) -> Scale:
        """It gives the reply's schema and its reading. A question's letters are categories."""
        return self.asked_on or (Credence() if self.graded else Categories(self.labels))

    @property
    def wants_odds(self) -> bool:
        """Whether a server's log-probabilities of the labels say anything."""
        return not self.form and not self.scale.is_ordered

    def filled(self, context: str | None = None) -> str:
        """The words that are sent. `context` stands in for the prompt's own where that had to be cut."""
        return self.text.replace(CONTEXT, self.context if context is None else context).strip()


@also_takes(
    *("choice", "probabilities", "analysis", "raw", "failure", "failure_kind"),
    *("truncated", "tokens", "answer_mass", "cut_off", "too_long"),
)
@dataclass(frozen=True)
class Reply(Judgment):
    """A judgment as a back end gives it. Its value, or `choice`, is a position among the prompt's labels.

    What was written in a prompt's form is the explanation, as JSON.
    """

    value: int | None = None

    def __post_init__(self) -> None:
        """Whatever a server sent, this can be stored and printed. JSON allows half a surrogate pair, and any number."""
        super().__post_init__()
        for name in ("explanation", "raw", "failure"):
            object.__setattr__(self, name, getattr(self, name).encode(errors="replace").decode())
        object.__setattr__(self, "tokens", self.tokens if 0 <= self.tokens < _MOST_TOKENS else 0)

    @property
    def choice(self) -> int | None:
        return self.value
