"""What is sent to a worker and what comes back. A worker sees neither the input files nor the output folder."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from kalamos.batch.needs import Need
from kalamos.formats import files
from kalamos.model.sessions import use_device
from kalamos.model.threads import Progress
from kalamos.text.errors import DeviceError, KalamosError


@dataclass(frozen=True)
class Source:
    name: str | None
    """That of the file, if there is one."""
    data: bytes = field(repr=False)
    title: str = "text"
    """For a format that names its document."""
    path: str = ""
    """By which a corpus knows the file, since a text is not its own parallel."""

    @property
    def content(self) -> str | bytes:
        return files.decoded(self.data)


@dataclass(frozen=True)
class Result:
    content: str | bytes
    notes: tuple[str, ...] = ()
    """For standard error."""


@dataclass(frozen=True)
class Failure:
    cause: str


@dataclass(frozen=True)
class Task:
    work: Callable[..., Result]
    """A function of a module, which is called with a source, a `Progress` and the options."""
    form: str
    options: Mapping[str, Any]
    """Plain values, and a `Need` for each file that the work reads, alone or in a list."""
    device: str = "cpu"

    @property
    def needs(self) -> list[Need]:
        values = (each for value in self.options.values() for each in (value if isinstance(value, list) else [value]))
        return [each for each in values if isinstance(each, Need)]

    def options_with(self, change: Callable[[Need], Any]) -> dict[str, Any]:
        def changed(value: Any) -> Any:
            if isinstance(value, list):
                return [changed(each) for each in value]
            return change(value) if isinstance(value, Need) else value

        return {name: changed(value) for name, value in self.options.items()}

    def run(self, source: Source, progress: Progress | None = None) -> Result:
        use_device(self.device)
        return self.work(source, progress, **self.options_with(lambda need: need.path))

    def attempt(self, source: Source) -> Result | Failure:
        """Nothing in one file may stop the others."""
        try:
            return self.run(source)
        except DeviceError:
            raise
        except KalamosError as error:
            return Failure(str(error))
        except MemoryError:
            return Failure("There is not enough memory for it. Split it, or give fewer --jobs.")
        except Exception as error:
            return Failure(f"Kalamos failed on it with {error!r}. Please report this.")
