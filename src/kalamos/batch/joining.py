"""Puts the results of several texts into one stream, piece by piece."""

from collections.abc import Iterable, Iterator

# The others hold one text to a file.
JOINED_FORMATS = ("table", "text", "apparatus", "interlinear", "json", "csv", "leiden", "pipes", "conllu")


def joined(form: str, results: Iterable[tuple[str | None, str]], *, colour: bool) -> Iterator[str]:
    """`results` are the name of each text and what it would get alone."""
    count = 0
    for count, (name, text) in enumerate(results, 1):
        first = count == 1
        match form:
            case "json":
                yield ("[" if first else ",") + f"\n{text.rstrip()}".replace("\n", "\n ")
            case "csv":
                yield text if first else text.partition("\n")[2]
            case "leiden" | "pipes" | "conllu":
                yield "\n" * (form == "pipes" and not first) + text + "\n" * (not text.endswith(("\n", "\r")))
            case _ if text:
                heading = "".join(filter(str.isprintable, name or "Standard input"))
                yield "\n" * (not first) + (f"\x1b[1;4m{heading}\x1b[0m" if colour else heading)
                yield "\n" + "\n" * (form != "apparatus") + text.rstrip("\n") + "\n"
    if form == "json" and count:
        yield "\n]\n"
