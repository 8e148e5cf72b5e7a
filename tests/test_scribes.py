"""The kinds of hole on which a model of printed editions is apt to be sure and wrong."""

import random

import pytest
from texts import DATE, ISAIAH, JOHN

import kalamos
from kalamos.text import dates, sacred
from kalamos.text.alphabet import GREEK

PETITION = "Ἥρωνι {} Ἀρσι(νοίτου) Θεμίστου μερίδος παρὰ Πετεσούχου"
RECEIPT = "διέγρ(αψεν) Ὧρος ὑπ(ὲρ) λαογρ(αφίας) β (ἔτους) ἀργ(υρίου) {} ὀκτώ (γίνονται) η"
# Ephesians 1:1–2
PAUL = "Παῦλος ἀπόστολος χ̅υ̅ ι̅υ̅ διὰ θελήματος {} τοῖς ἁγίοις τοῖς οὖσιν καὶ πιστοῖς ἐν χ̅ω̅ ι̅υ̅· "
PAUL += "χάρις ὑμῖν καὶ εἰρήνη ἀπὸ {} π̅ρ̅ς̅ ἡμῶν"
TITUS = "ἔτους {} Αὐτοκράτορος Τίτου Καίσαρος Οὐεσπασιανοῦ Σεβαστοῦ"
# Made up, in the vowels of Lycopolitan
LYCOPOLITAN = (
    "ⲁϥⲉⲓ ⲁⲃⲁⲗ ϩⲙⲡⲏⲉⲓ ⲁⲩⲱ ⲁϥⲛⲉⲩ ⲁⲃⲁⲗ ⲁⲡⲉϥⲥⲁⲛ ⲡⲁϫⲉϥ ⲛⲉϥ ϫⲉⲁⲙⲟⲩ ⲁⲃⲁⲗ ⲁⲛⲁⲕ ⲡⲉ ⲡⲟⲩⲁⲉⲓⲛ ⲛⲧⲁϥⲉⲓ ⲁⲃⲁⲗ ϩⲓⲧⲙⲡⲉⲓⲱⲧ {}"
    "ⲁⲩⲱ ⲁϥⲟⲩⲱⲛϩ [....] ⲛⲛⲉϥⲙⲁⲑⲏⲧⲏⲥ"
)


def only(text, **options):
    [gap] = kalamos.restore(text, **options).gaps
    return gap


@pytest.mark.parametrize(
    ("text", "printed", "length"),
    [
        (PETITION.format("[...]"), "στρ(ατηγῷ)", 3),
        (PETITION.format("στ[.]"), "ρ(ατηγῷ)", 1),
        (PETITION.format("[ca. 3]"), "στρ(ατηγῷ)", 3),
        (PETITION.format("[.(τ|γ).]"), "στρ(ατηγῷ)", 3),
        (RECEIPT.format("[.]"), "(δραχμὰς)", 1),
    ],
)
def test_a_hole_holds_only_the_written_letters(text, printed, length):
    best = only(text).candidates[0]
    assert (best.text, best.length) == (printed, length)
    assert best.probability <= min(best.confidence) + 1e-9
    assert len(best.confidence) == len(best.letters)


def test_an_abbreviation_obeys_the_traces():
    assert all(each.letters[0] != "σ" for each in only(PETITION.format("[(!σ)..]"), top=30).candidates)


def test_an_abbreviation_over_two_lines():
    first, second = kalamos.restore(PETITION.format("[..]-\n[.]")).gaps
    assert (first.candidates[0].text, second.candidates[0].text) == ("στ", "ρ(ατηγῷ)")


def test_an_expansion_is_written_back_as_one():
    text = "<ab>" + PETITION.format('<gap reason="lost" quantity="3"/>') + "</ab>"
    filled = kalamos.apply(text, kalamos.restore(text), threshold=0.3).content
    assert "<expan>στρ<ex>ατηγῷ</ex></expan></supplied>" in filled
    assert "[στρ(ατηγῷ)]" in kalamos.parse(filled).source


def test_a_review_counts_an_abbreviation_as_it_was_written():
    gap = only(PETITION.format("[στρ(ατηγῷ)]"), review=True)
    assert (gap.extent.least, gap.review.standing) == (3, "best")


def test_rank_and_restore_agree_on_an_abbreviation():
    text = PETITION.format("[...]")
    ranked = kalamos.rank(text, ["τοῦ", "στρ(ατηγῷ)"]).candidates[0]
    assert (ranked.text, ranked.probability) == (
        "στρ(ατηγῷ)",
        pytest.approx(only(text).candidates[0].probability, abs=0.03),
    )


@pytest.mark.parametrize(
    ("habit", "expected"),
    [
        (lambda text: text, "θ̅υ̅"),
        (lambda text: text.replace("\u0305", "\u0304"), "θ\u0304υ\u0304"),
        (lambda text: text.replace("\u0305", ""), "θυ"),
        (
            lambda text: (
                text.replace("χ̅υ̅ ι̅υ̅", "Χ(ριστο)ῦ Ἰ(ησο)ῦ")
                .replace("χ̅ω̅ ι̅υ̅", "Χ(ριστ)ῷ Ἰ(ησο)ῦ")
                .replace("θ̅υ̅ π̅ρ̅ς̅", "θ(εο)ῦ π(ατ)ρ(ό)ς")
            ),
            "θ(εο)ῦ",
        ),
    ],
)
def test_nomina_sacra_are_counted_and_printed_as_the_text_has_them(habit, expected):
    best = only(habit(PAUL.format("[..]", "θ̅υ̅"))).candidates[0]
    assert (best.text.lower(), best.length) == (expected, 2)


@pytest.mark.parametrize("after", ["", " τοῖς ἁγίοις", " καὶ Σωσθένης ὁ ἀδελφὸς"])
def test_a_name_is_not_chosen_only_because_the_text_has_just_had_it(after):
    assert only(f"Παῦλος ἀπόστολος χ̅υ̅ ι̅υ̅ διὰ θελήματος [..]{after}").candidates[0].text == "θ̅υ̅"


@pytest.mark.parametrize(("broken", "words"), [("θ̅[.]", "θ̅[υ̅]"), ("[.]υ̅", "[θ̅]υ̅")])
def test_half_a_nomen_sacrum(broken, words):
    assert only(PAUL.format("θ̅υ̅", broken)).candidates[0].words == words


def test_a_text_that_writes_the_names_out_gets_them_in_full():
    gap = only(JOHN.replace("τὸν θεόν,", "τὸν [....],"), top=20)
    assert gap.candidates[0].text == "θεόν"
    assert not any("\u0305" in each.text for each in gap.candidates)


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        ("ὁ κ̅ς̅ ι̅ς̅", "οκυριοσιησουσ"),
        ("ΤΟΥΚ̅Υ̅Ι̅Υ̅ΚΑΙ", "τουκυριουιησουκαι"),
        ("Φαῶφι κ̅ε̅ καὶ ι̅η̅", "φαωφικεκαιιη"),
        ("ἀπὸ τοῦ [..]θυ", "αποτου?θυ"),
    ],
)
def test_the_model_reads_the_names_in_full_and_numerals_as_they_are(text, letters):
    assert GREEK.spell(sacred.in_full(kalamos.parse(text))[0].letter.tolist()) == letters


@pytest.mark.parametrize("between", ["", "ⲁⲩⲱ ⲡⲁϫⲉϥ ⲛⲉⲩ ϫⲉⲁⲛⲁⲕ ⲡⲉ ⲡⲁⲉⲓⲕ ⲙⲡⲱⲛϩ ⲡⲉⲧⲛⲏⲩ ϣⲁⲣⲁⲉⲓ ⲛϥⲛⲁϩⲕⲟ ⲉⲛ " * 4])
def test_the_scribe_s_own_spelling_counts_also_from_afar(between):
    gap = only(LYCOPOLITAN.format(between))
    assert gap.candidates[0].text == "ⲁⲃⲁⲗ"
    assert gap.unfamiliar


def test_another_dialect_does_not_get_a_sure_sahidic_fill():
    gap = only(LYCOPOLITAN.format("").replace("ⲁⲃⲁⲗ ", ""))
    assert gap.verdict != "likely"
    assert not only(ISAIAH.format("[.....]")).unfamiliar


def test_titus_gets_no_year_that_he_did_not_have():
    years = only(TITUS.format("[.]"), top=30)
    assert {each.text for each in years.candidates if each.kind} == set("αβγδ")
    assert (years.undetermined, years.verdict != "likely") == ("numeral", True)
    assert not any(dates.NUMERAL.fullmatch(each.text) for each in only(TITUS.format("[..]"), top=30).candidates)
    assert kalamos.rank(TITUS.format("[1-2]"), ["γ", "κα"]).candidates[1].misfit == "there was no such year of Titus"


def test_no_month_has_a_31st_day():
    days = only(DATE + " Φαῶφι λ[.].", top=30).candidates
    assert not any(each.kind == "numeral" and len(each.words) == 4 for each in days if each.words[2] in "αβγδεϛζηθ")
    assert (
        max(
            dates.value_of(each.letters)
            for each in only(DATE + " Φαῶφι [..].", top=25).candidates
            if each.kind == "numeral" and " " not in each.text
        )
        < 31
    )


@pytest.mark.parametrize(
    ("date", "possible"),
    [
        ("ετουσ [κ] αυτοκρατοροσ καισαροσ νερουα τραιανου", True),
        ("ετουσ [κα] αυτοκρατοροσ καισαροσ νερουα τραιανου", False),
        ("ετουσ [κα] αυτοκρατοροσ καισαροσ τραιανου αδριανου", True),
        ("ετουσ [κδ] αυτοκρατοροσ καισαροσ τιτου αιλιου αδριανου αντωνινου", True),
        ("ετουσ [εικοστου πρωτου] αυτοκρατοροσ τιτου καισαροσ", False),
        ("ετουσ [τριτου] αυτοκρατοροσ τιτου καισαροσ", True),
        ("ετουσ [πεντεκαιδεκατου] νερωνοσ κλαυδιου καισαροσ", False),
        ("ετουσ κα αυτοκρατοροσ [τιτου] καισαροσ", False),
        ("του [κα] ετουσ τιτου καισαροσ", False),
        ("ετουσ [μβ] καισαροσ θωθ", True),
        ("θωθ [λ] αυρηλιοσ", True),
        ("θωθ [λα] αυρηλιοσ", False),
        ("μεσορη επαγομενων [ζ] αυρηλιοσ", False),
        ("τησ [ιζ] ινδικτιωνοσ", False),
        ("θωθ [κβ] ινδικτιωνοσ ζ", True),
    ],
)
def test_the_calendar(date, possible):
    before, fill, after = (part.replace(" ", "") for part in date.replace("]", "[").split("["))
    words = date.replace("[", "").replace("]", "").split()
    cuts = {len("".join(words[:count])) for count in range(len(words) + 1)}
    assert (
        dates.impossible_date(before + fill + after, len(before), len(before + fill), lambda: cuts) is None
    ) == possible


def test_names_are_labelled_and_a_formula_determines_them():
    open_name = only("ὁμολογεῖ Ὧρος [........] τοῦ Πετεσούχου ἀπὸ κώμης Καρανίδος")
    assert (open_name.candidates[0].kind, open_name.undetermined) == ("name", "name")
    emperor = only(DATE.replace("Τραιανοῦ", "[........]"))
    assert (emperor.candidates[0].kind, emperor.undetermined) == ("name", None)


@pytest.mark.parametrize("length", [7, 9])
def test_a_miscounted_hole_is_shown_and_gets_no_sure_fill(length):
    gap = only(DATE.replace("Καίσαρος", f"[{length}]"))
    assert (gap.miscounted.text, gap.miscounted.length) == ("Καίσαρος", 8)
    assert all(each.length == length for each in gap.candidates)
    assert gap.verdict != "likely"
    assert gap.miscounted.probability + sum(each.probability for each in gap.candidates) <= 1
    assert only(DATE.replace("Καίσαρος", "[8]")).miscounted is None


def test_a_passage_of_the_training_text_is_said_to_be_one():
    # Iliad 1.1–3, and then its words in another order
    iliad = "μῆνιν ἄειδε θεὰ Πηληϊάδεω Ἀχιλῆος οὐλομένην, ἣ μυρί’ Ἀχαιοῖς ἄλγε’ ἔθ[...], πολλὰς δ’ ἰφθίμους ψυχὰς Ἄϊδι "
    iliad += "προΐαψεν ἡρώων, αὐτοὺς δὲ ἑλώρια τεῦχε κύνεσσιν οἰωνοῖσί τε πᾶσι"
    assert only(iliad).seen
    assert not only(" ".join(random.Random(0).sample(iliad.split(), len(iliad.split())))).seen


def test_a_hole_may_hold_two_names():
    assert only(PAUL.format("θ̅υ̅", "θ̅υ̅") + " καὶ κ̅υ̅ [....] εὐχαριστῶ τῷ θ̅ω̅").candidates[0].text == "ι̅υ̅ χ̅υ̅"


def test_an_expansion_takes_the_place_of_empty_parentheses():
    text = "Ἥρωνι στρ(ατηγῷ) Ἀρ[..]( ) Θεμίστου μερίδος"
    assert kalamos.write(text, kalamos.restore(text), threshold=0.3) == text.replace("[..]( )", "[σι(νοίτου)]")
