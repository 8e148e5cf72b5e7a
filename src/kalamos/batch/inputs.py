"""The files that a command names or that its folders hold, and where the result of each belongs."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kalamos.batch.task import Source
from kalamos.corpus import key_of
from kalamos.formats import files
from kalamos.text.errors import InputError

STANDARD_INPUT = Path("-")


@dataclass(frozen=True)
class Input:
    path: Path
    title: str

    @property
    def name(self) -> str | None:
        return None if self.path == STANDARD_INPUT else files.shown(self.path)

    def read(self) -> Source:
        path = self.path if self.name else None
        return Source(self.name, files.read_bytes(path), self.title, key_of(path) if path else "")


def found(paths: Sequence[Path], suffixes: Collection[str], output: Path | None) -> list[Path]:
    """Each file once. In a folder, only those with one of the `suffixes` count, and nothing under the `output`."""
    every: list[Path] = []
    for path in paths:
        if path.is_dir():
            if not (inside := files.texts_in(path, suffixes, skipped=output)):
                raise InputError(f"{path} has no file that ends in {', '.join(suffixes)}. Name the files themselves.")
            every += inside
        elif path == STANDARD_INPUT or path.exists():
            every.append(path)
        else:
            raise InputError(f"{path}: No such file or directory. Check the name of the file.")
    first: dict[Path, Path] = {}
    for path in every:
        first.setdefault(_absolute(path), path)
    return list(first.values())


def titled(paths: Sequence[Path], *, distinct: bool) -> Iterator[Input]:
    """Documents that go into one file need `distinct` titles."""
    seen = Counter[str]()
    for path in paths:
        stem = "text" if path == STANDARD_INPUT else files.shown(path.stem)
        seen[stem] += 1
        yield Input(path, f"{stem}.{seen[stem]}" if distinct and seen[stem] > 1 else stem)


def targets(named: Sequence[Path], paths: Sequence[Path], output: Path, suffix: str | None) -> list[Path]:
    """The tree below what the `named` files and folders have in common, under `output`. No `suffix` keeps their own."""
    if any(path.is_dir() and output.is_dir() and path.samefile(output) for path in named):
        raise InputError(f"{output} is an input, and its results would be read as texts. Give another --output.")
    try:
        root = os.path.commonpath([_absolute(path if path.is_dir() else path.parent) for path in named])
    except ValueError:
        raise InputError("The files are on several drives. Give those of one drive at a time.") from None
    places = [_absolute(path).relative_to(root) for path in paths]
    if suffix:
        # So a.txt and a.xml give a.txt.json and a.xml.json. Many disks do not tell capitals apart.
        stems = Counter(str(place.with_suffix("")).casefold() for place in places)
        shared = [stems[str(place.with_suffix("")).casefold()] > 1 for place in places]
        places = [
            place.with_name((place.name if long else place.stem) + suffix)
            for place, long in zip(places, shared, strict=True)
        ]
    inputs, taken = {os.path.realpath(path) for path in paths}, dict[Path, Path]()
    for path, place in zip(paths, places, strict=True):
        if os.path.realpath(output / place) in inputs:
            raise InputError(f"{output / place} is an input, and Kalamos never overwrites one. Give another --output.")
        if taken.setdefault(place, path) != path:
            raise InputError(f"{taken[place]} and {path} would both be written to {output / place}. Rename one.")
    return places


def _absolute(path: Path) -> Path:
    """Unlike `resolve`, it leaves a link where it stands in the tree."""
    return Path(os.path.abspath(path))  # noqa: PTH100
