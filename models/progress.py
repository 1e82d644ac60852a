"""How long work tells the outside how it is going, and what it needs."""

from collections.abc import Collection, Sequence


class Progress:
    """Reports nothing; a job overrides it. With `skips_failed`, the user has chosen to do without a server's gaps.

    `given_up` has the ids of the batch requests that are no longer waited for.
    """

    skips_failed = False
    given_up: Collection[str] = ()

    def stage(self, name: str, total: int = 0, done: int = 0) -> None:
        """A new stage of `total` units begins, of which `done` were finished earlier."""

    def advance(self, units: int = 1) -> None:
        """That many more `units` of the stage are done."""

    def loss(self, series: str, step: int, value: float) -> None:
        """A point of the training curve called `series`."""

    def log(self, message: str) -> None:
        """A line for the job's log."""

    def need_machine(self) -> None:
        """Return once this work may load and run models. It keeps the machine until it ends."""

    def server_failed(self, model: str, faults: Sequence[str]) -> None:
        """The server of `model` left some requests unanswered; `faults` has the cause of each."""


SILENT = Progress()
