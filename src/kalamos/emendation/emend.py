"""Screens every word of a document, and weighs the rivals of the suspects."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from kalamos.emendation import accents, report
from kalamos.emendation.candidates import Site, regroupings
from kalamos.emendation.collation import Testimony, collate
from kalamos.emendation.confusions import DROPPED
from kalamos.emendation.costs import Costs
from kalamos.emendation.evidence import RAREST, word_features
from kalamos.emendation.judge import USUAL_RATE, Judge, is_suspect, log_odds, sigmoid
from kalamos.emendation.results import TIERS, Emendation, Flag, tier_of
from kalamos.emendation.text import Text
from kalamos.emendation.weights import load_weights
from kalamos.model.folder import load_model, names_and_hashes
from kalamos.model.threads import Mapper, Progress, thread_pool
from kalamos.retrieval.search import Search
from kalamos.retrieval.store import Snapshot
from kalamos.text.document import Document
from kalamos.version import __version__

# A flag is weighed again if a likelier one, of at least this probability, is within so many words.
EXPLAINS, NEIGHBOURHOOD = 0.2, 3


@dataclass(frozen=True)
class Options:
    costs: Callable[[Text], Costs]
    top: int = 5
    every_word: bool = False
    error_rate: float = USUAL_RATE
    least: float = min(TIERS.values())
    corpus: Snapshot | None = None


def emend(
    document: Document,
    options: Options,
    folder: Path | None,
    progress: Progress | None = None,
    *,
    mapper: Mapper | None = None,
    on_flag: Callable[[Flag], None] | None = None,
) -> Emendation:
    """`on_flag` gets each flag as it is found, before its neighbours may lower it. `mapper` runs the first reading."""
    flags: list[Flag] = []
    with thread_pool() as threads:
        texts = [Text(document, load_model(each, folder), mapper or threads.map) for each in document.languages]
        judges = [_judge(document, text, options, threads.map) for text in texts]
        sites = [list(suspects(judge.text, options, judge.collation)) for judge in judges]
        done, total = 0, sum(map(len, sites))
        for judge, own in zip(judges, sites, strict=True):
            found = list(_accent_flags(judge))
            for site, flag in zip(own, threads.map(judge.flag, own), strict=True):
                found += [(site, flag)] if flag else []
                if flag and on_flag:
                    on_flag(flag)
                if progress:
                    progress(done := done + 1, total)
            flags += (flag for flag in _explained(found, judge) if flag.probability >= options.least)
    name, digest = names_and_hashes([text.model for text in texts])
    return Emendation(
        version=__version__,
        model=name,
        model_hash=digest,
        settings={
            "every_word": options.every_word,
            "threshold": options.least,
            "top": options.top,
            "corpus": options.corpus and options.corpus.revision,
        },
        language=document.language.code,
        costs=" + ".join(judge.costs.name for judge in judges),
        error_rate=options.error_rate,
        words=sum(not word.exempt for text in texts for word in text.words),
        rescored=total,
        flags=sorted(flags, key=lambda flag: (-flag.probability, flag.start)),
    )


def _judge(document: Document, text: Text, options: Options, mapper: Mapper) -> Judge:
    collation = collate(text, Search(options.corpus, document, text.language), mapper) if options.corpus else {}
    return Judge(text, options.costs(text), options.error_rate, options.least, options.top, collation)


def suspects(text: Text, options: Options, collation: Mapping[int, Testimony] | None = None) -> Iterator[Site]:
    """Those of the screen, and any word for which a parallel has another."""
    differing = {number for number, each in (collation or {}).items() if each.proposed}
    weights, sites = load_weights(text.model), [Site(number, (word,)) for number, word in enumerate(text.words)]
    chosen = [
        not site.words[0].exempt
        and (options.every_word or is_suspect(word_features(site, text), weights, options.error_rate))
        for site in sites
    ]
    yield from (site for site in sites if chosen[site.number] or site.number in differing)
    for number, (first, second) in enumerate(pairwise(text.words)):
        if text.only_a_space(first, second) and not (first.exempt or second.exempt):
            suspect = options.every_word or chosen[number] or chosen[number + 1]
            if _may_regroup(first.letters, second.letters, text, suspect=suspect):
                yield Site(number, (first, second))


def _may_regroup(first: str, second: str, text: Text, *, suspect: bool) -> bool:
    """Whether two words are the same, or would be commoner words if they were divided otherwise."""

    def rarest(reading: str) -> float:
        return min(text.model.lexicon.frequency(word) or RAREST for word in reading.split())

    if not suspect:
        return first == second or rarest(first + second) > rarest(f"{first} {second}") + 1
    return any(rarest(each.letters) >= rarest(f"{first} {second}") - 1 for each in regroupings(first, second, text))


def _accent_flags(judge: Judge) -> Iterator[tuple[Site, Flag]]:
    text = judge.text
    for rival in accents.rivals(text):
        chance = sigmoid(load_weights(text.model).accents * rival.lead + log_odds(judge.error_rate))
        if chance >= judge.least:
            site = Site(rival.number, (text.words[rival.number],))
            yield site, report.accent_flag(site, rival, text, chance)


def _explained(found: list[tuple[Site, Flag]], judge: Judge) -> Iterator[Flag]:
    """Of flags on one word only the likeliest stays, and a flag that a likelier neighbour explains is lowered."""
    kept: dict[int, tuple[Site, Flag]] = {}
    for site, flag in sorted(found, key=lambda pair: -pair[1].probability):
        own = range(site.number, site.number + len(site.words))
        if any(number in kept for number in own):
            continue
        # A word that is dropped between two others is found from both.
        if flag.suggestions[0].operation == DROPPED and any(
            kept[number][1].suggestions[0].operation == DROPPED
            for number in (own.start - 1, own.stop)
            if number in kept
        ):
            continue
        near = (kept[number] for number in range(own.start - NEIGHBOURHOOD, own.stop + NEIGHBOURHOOD) if number in kept)
        other, likelier = max(near, key=lambda pair: pair[1].probability, default=(site, flag))
        if other is not site and likelier.probability >= EXPLAINS and flag.suggestions[0].letters != site.written:
            mended = judge.once_mended(site, other, likelier.suggestions[0].letters)
            chance = flag.probability - likelier.probability * max(0, flag.probability - mended)
            flag = replace(flag, probability=chance, tier=tier_of(chance))
        kept |= dict.fromkeys(own, (site, flag))
        yield flag
