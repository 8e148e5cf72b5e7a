import random
import unicodedata

import pytest
from texts import DATE, ISAIAH, JOHN, JOHN_DAMAGED, LETTER, ROOT

import kalamos
from kalamos import Trace


def best(text, **options):
    return [gap.candidates[0] for gap in kalamos.restore(text, **options).gaps]


def filled(text):
    return kalamos.write(text, kalamos.restore(text), threshold=0.3)


def unaccented(text):
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def test_isaiah():
    text = ISAIAH.format("[.....]")
    [gap] = kalamos.restore(text, top=20).gaps
    probabilities = [each.probability for each in gap.candidates]
    assert text[gap.start : gap.end] == "[.....]"
    assert (gap.candidates[0].text, gap.candidates[0].attested) == ("ⲛⲁⲃⲱⲕ", True)
    assert len({each.letters for each in gap.candidates}) == 20
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0.5 < probabilities[0] < sum(probabilities) < 1
    for each in gap.candidates:
        assert len(each.confidence) == len(each.letters) == 5
        assert each.probability <= min(each.confidence) + 1e-9


def test_the_number_of_fills_asked_for_changes_no_figure():
    assert best(JOHN_DAMAGED, top=1) == best(JOHN_DAMAGED, top=30)


@pytest.mark.parametrize(
    ("sign", "lengths"), [("[ca. 6]", range(4, 9)), ("[3-7]", range(3, 8)), ("[- - -]", range(1, 36))]
)
def test_inexact_lengths(sign, lengths):
    [gap] = kalamos.restore(DATE.replace("ρος Και", sign).replace("ρος Καί", sign), top=20).gaps
    assert gap.candidates[0].text == "ρος Καί"
    assert len({len(each.letters) for each in gap.candidates}) > 1
    assert all(each.length in lengths for each in gap.candidates)


def test_counted_gaps_at_the_edges_of_the_text_and_of_lines():
    assert filled("[..]ους δευτέρου Αὐτοκράτορος Καί[..]\n[...] Νέρουα Τραιανοῦ Σεβασ[...]") == (
        "[ἔτ]ους δευτέρου Αὐτοκράτορος Καί[σα]\n[ρος] Νέρουα Τραιανοῦ Σεβασ[τοῦ]"
    )


def test_broken_edges_get_the_nearest_word_and_stay_broken():
    text = "]κράτορος Καίσαρος Νέρουα Τρα[\n]μανικοῦ Δακ[- - -]"
    assert [gap.rest for gap in kalamos.restore(text).gaps] == ["before", "after", "before", "after"]
    assert filled(text) == "[- - - Αὐτο]κράτορος Καίσαρος Νέρουα Τρα[ιανοῦ - - -]\n[- - - Γερ]μανικοῦ Δακ[ικοῦ - - -]"


def test_neighbouring_gaps_agree():
    # Either gender would do, and article and noun have to have the same one.
    article, ending = (each.letters for each in best(LETTER.format("τ[.] ἀδελφ[.]")))
    assert (article, ending) in [("ω", "ω"), ("η", "η")]
    assert best(LETTER.format("τ[(η|α)] ἀδελφ[.]"))[1].letters == "η"
    assert best(LETTER.format("τ[.] ἀδελφ[(η|α)]"))[0].letters == "η"


def test_a_long_text_is_restored_in_every_passage():
    text = "\n".join([DATE.replace("Σεβαστοῦ", "Σεβ[...]οῦ"), JOHN, JOHN, JOHN] * 6)
    reports = []
    result = kalamos.restore(text, progress=lambda *report: reports.append(report))
    assert [(gap.number, gap.line, gap.candidates[0].text) for gap in result.gaps] == [
        (n + 1, str(4 * n + 1), "αστ") for n in range(6)
    ]
    assert reports == [(done, 6) for done in range(1, 7)]
    assert [gap.number for gap in kalamos.restore(text, gaps=[2, 5]).gaps] == [2, 5]


def test_each_gap_of_a_bilingual_text_gets_its_own_model():
    result = kalamos.restore(f"{JOHN_DAMAGED}\n{ISAIAH.format('[.....]')}")
    assert [(gap.language, gap.candidates[0].letters) for gap in result.gaps] == [("grc", "ογοσηνπ"), ("cop", "ⲛⲁⲃⲱⲕ")]


def test_too_long_a_gap_does_not_stop_the_rest():
    gaps = kalamos.restore(f"{DATE} [36]\n- - - -\n{JOHN_DAMAGED}").gaps
    assert [(gap.verdict, gap.candidates) for gap in gaps[:2]] == [("too long", ())] * 2
    assert gaps[2].candidates[0].letters == "ογοσηνπ"


def test_the_model_says_when_it_has_no_idea():
    [gap] = kalamos.restore("ὁμολογῶ ἔχειν παρὰ σοῦ [25] καὶ").gaps
    assert gap.verdict == "no idea"
    assert gap.candidates[0].probability < 0.1


def test_traces_in_the_text_and_beside_it_agree():
    [inline] = kalamos.restore(ISAIAH.format("[..(ⲁ|ⲗ).(!ⲕ)]"), top=20).gaps
    [given] = kalamos.restore(
        ISAIAH.format("[.....]"), top=20, traces={1: [Trace(3, "ⲀⲖ"), Trace(5, "ⲕ", exclude=True)]}
    ).gaps
    assert inline.candidates == given.candidates
    assert all(each.letters[2] in "ⲁⲗ" and each.letters[4] != "ⲕ" for each in inline.candidates)


def test_a_trace_that_agrees_raises_the_probability():
    assert best(ISAIAH.format("[..(ⲃ|ⲣ)..]"))[0].probability > best(ISAIAH.format("[.....]"))[0].probability


@pytest.mark.parametrize(
    "traces", [{2: [Trace(1, "ⲁ")]}, {1: [Trace(6, "ⲁ")]}, {1: [Trace(1, "r")]}, {1: [Trace(1, "ⲁ"), Trace(1, "ⲃ")]}]
)
def test_impossible_traces_are_refused(traces):
    with pytest.raises(kalamos.InputError):
        kalamos.restore(ISAIAH.format("[.....]"), traces=traces)


def test_review_hides_restorations_and_never_replaces_them():
    text = DATE.replace("Καίσαρος", "Καί[σαρ]ος").replace("Γερμανικοῦ", "Γερ[βυλ]ικοῦ")
    assert not kalamos.restore(text).gaps
    result = kalamos.restore(text, review=True)
    assert [(gap.source, gap.review.standing) for gap in result.gaps] == [("σαρ", "best"), ("βυλ", "behind")]
    assert result.gaps[1].candidates[0].letters == "μαν"
    assert not result.gaps[1].review.reading.attested
    assert kalamos.write(text, result, threshold=0) == text
    hidden = best(text.replace("[σαρ]", "[...]").replace("[βυλ]", "[...]"))
    assert [gap.candidates[0].probability for gap in result.gaps] == pytest.approx(
        [each.probability for each in hidden], abs=0.01
    )


def test_a_review_keeps_the_editor_s_division_and_parentheses():
    wrong, expanded = kalamos.restore("Τραιανοῦ Σεβα[σπ]οῦ Γερμα[ν(ικοῦ)]", review=True).gaps
    assert (wrong.review.reading.words, wrong.review.reading.attested) == ("Σεβα[σπ]οῦ", False)
    assert expanded.review.reading.text == "ν(ικοῦ)"


def test_reconsidering_an_underdotted_letter_beside_a_gap():
    dotted, gap = kalamos.restore(DATE.replace("Σεβαστοῦ", "Σεβλ̣[..]οῦ"), reconsider=True).gaps
    assert (dotted.review.reading.letters, dotted.review.standing, dotted.candidates[0].letters) == ("λ", "behind", "α")
    assert (gap.review, gap.candidates[0].letters) == (None, "στ")


@pytest.mark.parametrize(
    "habit",
    [
        lambda text: text,
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("ό", "\u1f79"),
        lambda text: text.replace("σ", "ϲ").replace("ς", "ϲ"),
        lambda text: unaccented(text).lower(),
        lambda text: unaccented(text).upper(),
        lambda text: "".join(c for c in unaccented(text).upper() if c not in " ,"),
        lambda text: "".join(c for c in unaccented(text).lower().replace("ς", "σ") if c not in " ,"),
    ],
)
def test_fills_are_printed_like_the_text_around_them(habit):
    assert filled(habit(JOHN_DAMAGED)) == habit(JOHN_DAMAGED.replace(".......", "όγος ἦν π"))


@pytest.mark.parametrize("stroke", ["\u0304", "\u0305", ""])
def test_coptic_strokes_follow_the_text(stroke):
    # John 8:12
    text = "ⲁϥϣⲁϫⲉ ⲛⲙ_ⲙⲁⲩ ⲛ_ϭⲓⲓⲏⲥⲟⲩⲥ ⲉϥϫⲱ ⲙ_ⲙⲟⲥ ϫⲉⲁⲛⲟⲕ ⲡⲉ ⲡⲟⲩⲟⲉⲓⲛ [...]ⲟⲥⲙⲟⲥ".replace("_", stroke)
    assert best(text)[0].text == f"ⲙ{stroke}ⲡⲕ"


def test_joined_strokes_follow_the_text():
    assert best("ⲡⲉⲛϫⲟⲉⲓⲥ ⲓ\ufe24ⲥ\ufe25 ⲡⲉ[..] ⲙ\ufe24ⲛ\ufe25ⲡⲉϥⲉⲓⲱⲧ")[0].text == "ⲭ\ufe24ⲥ\ufe25"


def test_a_fill_brings_the_spaces_that_the_text_does_not_show():
    assert filled(DATE.replace(" Καίσαρος ", "[8]")) == DATE.replace("Καίσαρος", "[Καίσαρος]")


def test_a_word_that_the_editor_accented_gets_no_second_accent():
    assert best(DATE.replace("Σεβαστοῦ", "Σέβαστ[..]"))[0].text == "ου"


def test_non_words_are_marked():
    [gap] = kalamos.restore(DATE.replace("Γερμανικοῦ", "Γερμ[.]νικοῦ"), top=28).gaps
    attested = {each.letters: each.attested for each in gap.candidates}
    assert attested["α"]
    assert not any(attested[letter] for letter in "ξψθ")


def test_philip_is_left_open():
    for name in ("philip-63.txt", "philip-63-normalised.txt"):
        [gap] = kalamos.restore(kalamos.read(ROOT / "examples" / name)).gaps
        assert gap.candidates[0].probability < 0.4


@pytest.mark.parametrize("seed", range(12))
def test_any_damage_gives_sound_results(seed):
    chance = random.Random(seed)
    signs = ["[.]", "[..]", "[3]", "[1-2]", "[ca. 2]", "[- - -]", "..", "[..]\n[.]", "[40]", "[α]", "⟦[.]⟧", "[(!α)]"]
    text = chance.choice([DATE, ISAIAH.format("")])[: chance.choice([2, 12, 40])]
    for at in sorted(chance.choices(range(len(text) + 1), k=3), reverse=True):
        text = text[:at] + chance.choice(signs) + text[at:]
    result = kalamos.restore(text, top=100, review=bool(seed % 2))
    for gap in result.gaps:
        assert sum(each.probability for each in gap.candidates) <= 1
        for each in gap.candidates:
            assert gap.extent.admits(each.length)
            assert (
                "".join(letter.letter for letter in kalamos.parse(each.text, language=gap.language).letters())
                == each.letters
            )
    assert kalamos.write(text, result, threshold=1) == text
    kept = iter(letter.letter for letter in kalamos.parse(kalamos.write(text, result, threshold=0)).letters())
    assert all(letter.letter in kept for letter in kalamos.parse(text).letters())


def test_neighbouring_fills_agree_with_each_other():
    gaps = kalamos.restore("ἔγραψα ὑπὲρ αὐτ[..] μὴ εἰδ[....] γράμματα").gaps
    assert [each.candidates[0].text for each in gaps] in (["οῦ", "ότος"], ["ῶν", "ότων"])
