import math

import pytest
from texts import DATE, ISAIAH, LETTER, ROOT

import kalamos


def test_isaiah_agrees_with_restore():
    text = ISAIAH.format("[.....]")
    ranking = kalamos.rank(text, ["ⲙⲟⲟϣⲉ", "ⲛⲁⲃⲱⲕ", "ⲛⲁⲁⲗⲉ"])
    first = ranking.candidates[0]
    assert (first.text, first.tied, ranking.verdict, ranking.best.text) == ("ⲛⲁⲃⲱⲕ", False, "favoured", "ⲛⲁⲃⲱⲕ")
    assert first.probability == pytest.approx(kalamos.restore(text).gaps[0].candidates[0].probability, abs=0.03)
    assert sum(each.share for each in ranking.candidates) == pytest.approx(1)
    assert sum(each.probability for each in ranking.candidates) + ranking.none_of_these == pytest.approx(1)
    for each in ranking.candidates:
        assert each.log_probability == pytest.approx(math.log(each.probability))


@pytest.mark.parametrize("name", ["philip-63.txt", "philip-63-normalised.txt"])
def test_philip_is_not_decided(name):
    ranking = kalamos.rank(kalamos.read(ROOT / "examples" / name), ["ⲧⲁⲡⲣⲟ", "ⲡⲁⲓϭⲉ", "ⲟⲩⲟϭⲉ", "ϭⲁⲗⲟϫ", "ⲧⲉϩⲛⲉ"])
    assert ranking.verdict == "undecided"
    assert ranking.none_of_these > 0.9
    assert next(each for each in ranking.candidates if each.text == "ⲧⲁⲡⲣⲟ").attested


def test_a_longer_reading_can_beat_a_shorter_one():
    ranking = kalamos.rank(DATE.replace("Καίσαρος", "[3-9]"), ["καὶ", "Καίσαρος", "κυρίου"])
    assert (ranking.candidates[0].text, ranking.candidates[0].letters) == ("Καίσαρος", "καισαροσ")
    assert all(each.fits for each in ranking.candidates)


def test_readings_that_do_not_fit_are_marked_and_scored():
    ranking = kalamos.rank(ISAIAH.format("[....(!ⲉ)]"), ["ⲃⲏⲕ", "ⲛⲁⲃⲱⲕ", "ⲛⲁⲁⲗⲉ", "ⲛⲁⲙⲟⲟϣⲉ"])
    assert {each.text: each.misfit for each in ranking.candidates} == {
        "ⲛⲁⲃⲱⲕ": None,
        "ⲛⲁⲁⲗⲉ": "against the traces",
        "ⲃⲏⲕ": "3 letters, in a hole of 5 letters",
        "ⲛⲁⲙⲟⲟϣⲉ": "7 letters, in a hole of 5 letters",
    }
    assert all(0 < each.probability < 0.1 for each in ranking.candidates[1:])


def test_expansions_take_no_room():
    ranking = kalamos.rank("Ἥρωνι [...] Ἀρσινοίτου Θεμίστου μερίδος", ["τοῦ", "στρ(ατηγῷ)"])
    assert [(each.text, each.fits) for each in ranking.candidates] == [("στρ(ατηγῷ)", True), ("τοῦ", True)]


def test_readings_with_the_same_letters_tie_and_share_their_probability():
    text = LETTER.format("τῇ ἀδελφ[.]")
    both, alone = kalamos.rank(text, ["ῇ", "ή"]), kalamos.rank(text, ["ῇ"])
    assert both.verdict == "tied"
    assert [(each.rank, each.tied) for each in both.candidates] == [(1, True), (1, True)]
    assert both.none_of_these == pytest.approx(alone.none_of_these)


def test_the_same_word_abbreviated_takes_only_its_share():
    text = DATE.replace("Καίσαρος", "Καί[.....]")
    alone, both = kalamos.rank(text, ["σαρος"]), kalamos.rank(text, ["σαρ(ος)", "σαρος"])
    assert [(each.text, each.fits) for each in both.candidates] == [("σαρος", True), ("σαρ(ος)", False)]
    assert both.candidates[0].probability > 20 * both.candidates[1].probability
    assert both.candidates[0].probability == pytest.approx(alone.candidates[0].probability, abs=0.02)


def test_a_reading_of_several_words_at_a_broken_edge():
    ranking = kalamos.rank("Αὐτοκράτορος Καίσαρος Νέρουα Τρα[", ["πέζης", "ιανοῦ Σεβαστοῦ"])
    assert (ranking.candidates[0].text, ranking.candidates[0].attested) == ("ιανοῦ Σεβαστοῦ", True)


def test_choosing_one_of_two_adjoining_gaps():
    ranking = kalamos.rank(DATE.replace("Καίσαρος", "Καί[..]\n[...]"), ["ρας", "ρος", "ος"], gap=2)
    assert (ranking.gap.source, ranking.candidates[0].text) == ("[...]", "ρος")


@pytest.mark.parametrize(
    ("text", "readings", "message"),
    [
        (DATE, ["α"], "no gap"),
        ("ὁ [..] καὶ [..]", ["α"], "--gap"),
        ("ὁ [..] καί", [], "at least one"),
        ("ὁ [..] καί", "αβ", "as a list"),
        ("ὁ [..] καί", ["logos"], "Greek letters"),
        ("ὁ [..] καί", ["ⲁϥ"], "Greek letters"),
        ("ὁ [..] καί", ["α[.]"], "no gap in it"),
        ("ὁ [..] καί", [""], "Greek letters"),
        ("ὁ [..] καί", ["α" * 36], "35 letters"),
        ("ὁ [40] καί", ["α"], "35 letters"),
    ],
)
def test_bad_questions(text, readings, message):
    with pytest.raises(kalamos.InputError, match=message):
        kalamos.rank(text, readings)
