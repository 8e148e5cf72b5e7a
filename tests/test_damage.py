import pickle
from collections import Counter

import numpy as np
import pytest
import torch
from texts import DATE, JOHN, SAHIDIC

import kalamos
from kalamos.model.folder import load_model
from kalamos.model.tokens import CONTEXT, FILL_OPEN, LONGEST_WINDOW, READ_ON
from kalamos.restoration.scoring import LENGTH_IN_TRAINING
from kalamos.text.alphabet import COPTIC, END, FIRST_LETTER, GAP, GREEK, JOINED, MASK, OTHER, SPACE
from kalamos.training.letters.loss import WEIGHTS, losses, visibility
from kalamos.training.letters.rows import Batches, Damage
from kalamos.training.letters.scribe import Scribe
from kalamos.training.letters.tasks import Field, Printing, draw_holes, read_on, with_holes
from kalamos.training.letters.texts import BOUNDARY, LETTER, MARKS, MISCOPIED, NOTES, Texts, encode
from kalamos.training.network import LetterNetwork
from kalamos.training.recover import recover

# Iliad 1.1–3
ILIAD = (
    "μῆνιν ἄειδε θεὰ Πηληϊάδεω Ἀχιλῆος\nοὐλομένην ἣ μυρί’ Ἀχαιοῖς ἄλγε’ ἔθηκε\nπολλὰς δ’ ἰφθίμους ψυχὰς Ἄϊδι προΐαψεν"
)


def window(text, language=GREEK, **options):
    return encode(kalamos.parse(text), language, **options)


def words(tokens, language=GREEK):
    return [language.spell(each) for each in np.split(tokens[LETTER], np.flatnonzero(tokens[BOUNDARY] >= SPACE)[1:])]


@pytest.fixture(scope="module")
def scribe():
    return Scribe(load_model(GREEK))


@pytest.fixture(scope="module")
def batches(scribe):
    texts = Texts.of([(window(" ".join([JOHN, DATE, "[- - -] καὶ [...]", ILIAD] * 4)), 1), (window(DATE), 2)])
    return Batches(texts, scribe, Damage(respelled=0.3), rows=24, length=640, seed=0)


def test_gaps_and_other_scripts_are_encoded_as_restore_shows_them():
    tokens = window("λό[...] ἦν [- - -] ⲡⲉ")
    assert tokens[LETTER].tolist() == [*GREEK.ids("λο"), MASK, MASK, MASK, *GREEK.ids("ην"), GAP, OTHER, OTHER]
    assert not tokens[MARKS, tokens[LETTER] < FIRST_LETTER].any()
    assert window(JOHN)[MARKS].all()
    assert not window("εν αρχη ην ο λογος")[MARKS].any()


@pytest.mark.parametrize("seed", range(5))
def test_the_fills_put_back_into_the_context_give_the_text(seed):
    text, random = window(" ".join([JOHN, DATE] * 3)), np.random.default_rng(seed)
    holes = draw_holes(text, 0.3, 0.25, 200, random)
    tokens = with_holes(text, holes, Printing(spaced=True, marked=True), random)
    context = tokens[:, tokens[Field.ROLE] == CONTEXT]
    letters = [[letter] for letter in context[Field.LETTER]]
    for number in range(1, len(holes) + 1):
        fill = tokens[:, tokens[Field.FILL] == number]
        at, truth = fill[Field.POSITION, 0], fill[Field.TRUE_LETTER].tolist()
        assert fill[Field.LETTER, 1:].tolist() == truth[:-1]
        if fill[Field.ROLE, 0] == FILL_OPEN:
            assert (letters[at], truth[-1]) == ([GAP], END)
            letters[at] = truth[:-1]
        else:
            assert letters[at : at + len(truth)] == [[MASK]] * len(truth)
            letters[at : at + len(truth)] = [[letter] for letter in truth]
    assert len(holes) > 10
    assert [letter for each in letters for letter in each] == text[LETTER].tolist()


def test_holes_have_the_lengths_that_restore_divides_out():
    holes = draw_holes(window(" ".join([JOHN] * 900)), 0.3, 0, 10**6, np.random.default_rng(0))
    lengths = np.bincount([hole.stop - hole.start for hole in holes if hole.counted], minlength=36)
    assert lengths[1:] / lengths.sum() == pytest.approx(np.exp(LENGTH_IN_TRAINING[1:]), abs=0.02)


def test_no_target_is_shown_to_the_token_that_predicts_it(batches):
    batch = batches[0]
    assert (batch[Field.WINDOW] > 0).mean() > 0.95
    assert batch[Field.POSITION].max() < LONGEST_WINDOW
    assert not (batch[Field.TRUE_BOUNDARY] * batch[Field.BOUNDARY]).any()
    assert not (batch[Field.TRUE_MARKS] * batch[Field.MARKS]).any()
    # Changing a fill from some token on changes nothing that is predicted elsewhere, or before it.
    torch.manual_seed(0)
    network, row = LetterNetwork(64, 2), torch.from_numpy(batch[:, :4]).long()
    changed = (row[Field.FILL] == 1) & (row[Field.POSITION] >= 9)
    other = row.clone()
    other[Field.LETTER][changed] = OTHER
    sees = visibility(row[Field.WINDOW], row[Field.FILL])
    with torch.no_grad():
        moved = (network(row[:5], sees) - network(other[:5], sees)).abs().amax(-1) > 1e-5
    assert changed.any()
    assert torch.equal(moved, changed)


def test_the_shipped_network_finds_these_rows_as_easy_as_its_own(batches):
    with torch.no_grad():
        network = recover(load_model(GREEK).folder / "network.onnx")
        nats, counts = losses(network, torch.from_numpy(batches[0][:, :3]).long())[1]
    # Its dev losses are 0.7 for a letter of a fill and 0.05 for a boundary. Rows that it misread would cost over 2.
    loss = dict(zip(WEIGHTS, (nats / counts.clamp(min=1)).tolist(), strict=True))
    assert 0 < loss["counted"] < 1.3
    assert 0 < loss["boundary"] < 0.25


def test_a_batch_depends_only_on_its_number_in_any_process(batches):
    assert np.array_equal(batches[3], pickle.loads(pickle.dumps(batches))[3])
    assert not np.array_equal(batches[3], batches[4])


def test_slips_follow_the_table_and_are_noted(scribe):
    random = np.random.default_rng(0)
    slips = Counter(scribe.slip("ημεισ", {"^η": [("^υ", 0.1)], "ει": [("ι", 0.001)]}, random) for _ in range(200))
    assert slips.most_common(1)[0][0] == "υμεισ"
    assert len(slips) > 10
    text = window(" ".join([JOHN] * 20))
    copy = scribe.miscopy(text, random)
    noted = (copy[NOTES, copy[BOUNDARY] >= SPACE] & MISCOPIED > 0).tolist()
    assert any(noted)
    assert noted == [ours != theirs for ours, theirs in zip(words(copy), words(text), strict=True)]


def test_abbreviations_are_shown_as_written(scribe):
    page = scribe.abbreviate(window("ἐν ὀνόματι τοῦ κυρίου Ἰησοῦ (ἔτους) ε ἰν(δικτίωνος) (πρώ)της καί"))
    assert words(page) == ["εν", "ονοματι", "του", "κυ", "ιυ", "ε", "ιν", "τησ", "και"]
    coptic = Scribe(load_model(COPTIC)).abbreviate(window("ϩⲓⲧⲛⲓⲏⲥⲟⲩⲥ ⲡⲉⲭⲣⲓⲥⲧⲟⲥ ⲡⲉ", COPTIC))
    assert words(coptic, COPTIC) == ["ϩⲓⲧⲛⲓⲥ", "ⲡⲉⲭⲥ", "ⲡⲉ"]


def test_a_habit_of_spelling_recurs_and_is_no_slip():
    scribe, text = Scribe(load_model(COPTIC)), window(SAHIDIC * 6, COPTIC)
    copies = [scribe.respell(text, np.random.default_rng(seed)) for seed in range(10)]
    for copy in copies:
        pairs = zip(words(text, COPTIC), words(copy, COPTIC), strict=True)
        changes = {(old, new) for old, new in pairs if old != new}
        assert len(changes) == len(dict(changes)) > 0
        assert not copy[NOTES].any()


def test_unspaced_verse_shows_its_line_ends_and_loses_letters_there():
    shown = read_on(window(ILIAD, verse=True), Printing(spaced=False))
    assert (shown[Field.ROLE] == READ_ON).all()
    assert GREEK.spell(shown[Field.LETTER, shown[Field.BOUNDARY] > JOINED]) == "μοπ"
    assert not read_on(window(ILIAD), Printing(spaced=False))[Field.BOUNDARY].any()

    starts = np.flatnonzero(window("\n".join([ILIAD] * 100), verse=True)[NOTES])
    shares = []
    for verse in (False, True):
        holes = draw_holes(window("\n".join([ILIAD] * 100), verse=verse), 0.1, 0, 10**6, np.random.default_rng(0))
        shares.append(np.mean([hole.start in starts or hole.stop in starts for hole in holes]))
    assert shares[1] > shares[0] + 0.1
