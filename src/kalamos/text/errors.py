"""Errors that a user can mend. Each message gives the cause and the remedy."""


class KalamosError(Exception):
    """The base of every error that Kalamos raises on purpose."""


class InputError(KalamosError):
    """A text, file or option that cannot be used as it is."""


class NotationError(InputError):
    """A fault at one place in a text. `line` and `column` count from 1."""

    def __init__(self, problem: str, source: str, offset: int) -> None:
        super().__init__(problem, source, offset)
        lines = (source[:offset] + " ").splitlines()
        self.problem, self.offset = problem, offset
        self.line, self.column = len(lines), len(lines[-1])

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.problem}"


class ModelError(KalamosError):
    """A model folder that is missing, incomplete or damaged."""


class DeviceError(KalamosError):
    """A GPU that was asked for and cannot be used."""
