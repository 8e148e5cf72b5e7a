"""Counts the words of a corpus and their marks, in the form that `kalamos.model.lexicon` reads."""

import io
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import conllu
import marisa_trie
import numpy as np

from kalamos.model.tokens import mark_ids
from kalamos.text.alphabet import FIRST_LETTER, GAP, JOINED, LONGEST_WORD, PUNCTUATION, SPACE, Language, Mark
from kalamos.text.document import Document

MOST_FORMS = 8
COLUMNS = ("id", "form", "lemma", "upos", "xpos")
HOST_TAGS = {"N", "NPROP", "V", "VSTAT", "VIMP", "VBD", "NUM", "ADV", "PDEM", "PINT", "PPERI", "PPOS", "EXIST", "FM"}

Split = tuple[str, str]


class WordCounts:
    def __init__(self, language: Language) -> None:
        self.language = language
        # Letters, marks (empty if they say nothing about the word) and whether punctuation follows.
        self._seen: Counter[tuple[bytes, bytes, bool]] = Counter()

    def add(self, document: Document) -> None:
        """Count the whole words of a document. One that touches a gap may be part of a longer word."""
        row = document.written
        letter, marks, boundary = row.letter, row.marks, row.boundary
        marked = np.count_nonzero(marks & ~Mark.CAPITAL) > 0.005 * len(letter)
        ids = mark_ids(self.language.code)[marks]
        # A capital after a stop says nothing about the word, and nor do marks that the network has no id for.
        vague = np.append(
            0, np.cumsum((ids == 0) | ((boundary[:-1] == PUNCTUATION) & (marks & Mark.CAPITAL > 0)))
        ).tolist()
        letters, signs, before = letter.tobytes(), ids.tobytes(), boundary.tolist()
        for start, end in pairwise([*np.flatnonzero(boundary[:-1] != JOINED).tolist(), len(letters)]):
            word = letters[start:end]
            whole = before[start] >= SPACE and (before[end] >= SPACE or end == len(letters))
            if whole and min(word) >= FIRST_LETTER and len(word) <= LONGEST_WORD:
                at_gap = GAP in letters[max(0, start - 1) : end + 1]
                form = signs[start:end] if marked and vague[start] == vague[end] and not at_gap else b""
                self._seen[word, form, before[end] != SPACE] += 1

    def write(self, path: Path, *, least: int, splits: Iterable[Split] = ()) -> None:
        """Keep the words seen `least` times. `splits` are bound groups divided into proclitics and host."""
        words: Counter[str] = Counter()
        forms: dict[str, dict[bytes, list[int]]] = defaultdict(lambda: defaultdict(lambda: [0, 0]))
        for (letters, form, before_stop), count in self._seen.items():
            word = self.language.spell(letters)
            words[word] += count
            if form:
                forms[word][form][before_stop] += count
        words = Counter({word: count for word, count in words.items() if count >= least})
        chains, hosts = _parts_of_groups(words, splits)
        trie = marisa_trie.Trie([*words, *chains, *hosts])
        keys = [trie.restore_key(key) for key in range(len(trie))]
        usual = [_usual_forms(forms[key]) if key in words else [] for key in keys]
        listed = [form for each in usual for form in each]
        np.savez_compressed(
            path,
            trie=np.frombuffer(trie.tobytes(), np.uint8),
            counts=np.array([[table[key] for key in keys] for table in (words, chains, hosts)], np.int32),
            forms=np.array([0, *map(len, usual)], np.uint8),
            form_counts=np.array([counts for _, counts in listed], np.int32),
            form_lengths=np.array([0, *(len(marks) for marks, _ in listed)], np.uint8),
            marks=np.frombuffer(b"".join(marks for marks, _ in listed), np.uint8),
        )


def _usual_forms(forms: dict[bytes, list[int]]) -> list[tuple[bytes, list[int]]]:
    """The rarest forms of a common word are misprints."""
    ranked = sorted(forms.items(), key=lambda form: -sum(form[1]))[:MOST_FORMS]
    return [form for form in ranked if 500 * sum(form[1]) >= sum(ranked[0][1])]


def _parts_of_groups(words: Counter[str], splits: Iterable[Split]) -> tuple[Counter[str], Counter[str]]:
    """Only groups of the training text count, which keeps the held-out sentences of the treebanks out."""
    chains: Counter[str] = Counter()
    hosts: Counter[str] = Counter()
    for chain, host in sorted(set(splits)):
        if chain + host in words:
            chains[chain] += words[chain + host]
            hosts[host] += words[chain + host]
    chains = Counter({chain: count for chain, count in chains.items() if chain and count > 1})
    # Most of the text is not annotated. There, what follows three different chains is taken for a host.
    rests = Counter(word[at:] for word in words for at in range(1, len(word) - 3) if word[:at] in chains)
    return chains, hosts | Counter({rest: count for rest, count in rests.items() if count >= 3})


def annotated_groups(archive: Path, language: Language) -> Iterator[list[tuple[str, str]]]:
    """The bound groups of the annotated training files: each word's bare letters and tag."""
    with tarfile.open(archive) as files:
        for member in files:
            file = files.extractfile(member)
            if not (file and member.name.endswith(".conllu") and "train" in member.name):
                continue
            # Ids are kept as text, since some files number a group from 0.
            as_text = {"id": lambda fields, at: fields[at]}
            for sentence in conllu.parse_incr(io.StringIO(file.read().decode()), COLUMNS, field_parsers=as_text):
                words = {
                    token["id"]: ("".join(filter(None, map(language.bare, token["form"]))), token["xpos"])
                    for token in sentence
                }
                for first, last in [map(int, key.split("-")) for key in words if "-" in key]:
                    yield [words.pop(key) for key in map(str, range(first, last + 1)) if key in words]
                yield from ([word] for key, word in words.items() if "-" not in key)


def split_groups(groups: Iterable[list[tuple[str, str]]]) -> Iterator[Split]:
    """Each group of several words, divided before its last content word."""
    for group in groups:
        host = max((at for at, (_, tag) in enumerate(group) if tag in HOST_TAGS), default=None)
        if host is not None and len(group) > 1:
            yield "".join(word for word, _ in group[:host]), "".join(word for word, _ in group[host:])
