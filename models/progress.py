"""How long work tells the outside how it is going."""


class Progress:
    """Reports nothing; a job overrides it."""

    def stage(self, name: str, total: int = 0, done: int = 0) -> None:
        """A new stage of `total` units begins, of which `done` were finished earlier."""

    def advance(self, units: int = 1) -> None: ...

    def loss(self, series: str, step: int, value: float) -> None: ...

    def log(self, message: str) -> None: ...


SILENT = Progress()
