import json
import shutil

import pytest
from test_cli import run
from texts import ISAIAH

import kalamos
from kalamos.model.folder import SHIPPED

# Ephesians 1:1, as a scribe might have left it
LEAF = """fol. 12r
1 Παῦλος ἀπόστολος χ̅υ̅ ι̅υ̅ διὰ θελή-
2 ματος θ̅υ̅ τοῖς ἁγ[ίοις τοῖς] οὖσι̣ν
fol. 12v
1 {καὶ} καὶ ⟦ἐν⟧ πιστ(οῖς) ⟨ἐν⟩ χ̅ω̅ ι̅υ̅· χάρις ὑμῖν καὶ εἰρ[...] ἀπὸ [ca. 20]
"""


def test_the_two_texts():
    result = kalamos.publish(LEAF)
    assert result.diplomatic.splitlines() == [
        "fol. 12r",
        "  1 παυλοϲαποϲτολοϲχ̅υ̅ι̅υ̅διαθελη",
        "  2 ματοϲθ̅υ̅τοιϲαγ[........]ουϲι̣ν",
        "",
        "fol. 12v",
        "  1 καικαι⟦εν⟧πιϲτχ̅ω̅ι̅υ̅χαριϲυμινκαιειρ[...]απο[ca. 20]",
    ]
    assert result.reading.splitlines() == [
        "fol. 12r",
        "Παῦλος ἀπόστολος Χριστοῦ Ἰησοῦ διὰ θελήματος θεοῦ τοῖς ἁγ[ίοις τοῖς] οὖσιν",
        "",
        "fol. 12v",
        "καὶ πιστοῖς ⟨ἐν⟩ Χριστῷ Ἰησοῦ· χάρις ὑμῖν καὶ εἰρ[...] ἀπὸ [ca. 20]",
    ]


def test_the_apparatus_says_who_proposed_each_supplement():
    restoration = kalamos.restore(LEAF)
    result = kalamos.publish(LEAF, restoration, editor="Kenyon")
    assert [(each.folio, each.line, each.words, each.proposer, each.probability) for each in result.apparatus] == [
        ("fol. 12r", "2", "ἁγ[ίοις τοῖς]", "Kenyon", None),
        ("fol. 12v", "1", "⟨ἐν⟩", "Kenyon", None),
        ("fol. 12v", "1", "εἰρ[ήνη]", "Kalamos", restoration.gaps[0].candidates[0].probability),
    ]
    assert "εἰρ[ήνη]" in result.reading
    assert result.diplomatic == kalamos.publish(LEAF).diplomatic
    assert (result.model_hash, result.settings["threshold"]) == (restoration.model_hash, 0.8)


def test_tei_keeps_its_credits_and_the_scribe_s_readings():
    text = (
        '<ab><lb n="1"/>ἐν <supplied reason="lost" resp="#Hunt">ἀρχῇ</supplied> ἦν ὁ <choice><corr>λόγος</corr>'
        '<sic>λωγος</sic></choice> <supplied reason="lost">καὶ</supplied> '
        'ὁ λό<gap reason="lost" quantity="3"/> ἦν πρὸς</ab>'
    )
    result = kalamos.publish(kalamos.apply(text, kalamos.restore(text)).content)
    assert [each.proposer for each in result.apparatus] == ["Hunt", "ed.", "Kalamos"]
    assert result.diplomatic == "  1 εν[....]ηνολωγοϲ[...]ολο[...]ηνπροϲ\n"
    assert "ὁ λόγος [καὶ]" in result.reading


def test_a_greek_index_is_of_whole_forms():
    index = {
        each.word: [(at.folio, at.line, at.restored) for at in each.places] for each in kalamos.publish(LEAF).index
    }
    assert list(index)[:3] == ["ἁγίοις", "ἀπό", "ἀπόστολος"]
    assert index["τοῖς"] == [("fol. 12r", "2", False), ("fol. 12r", "2", True)]
    assert index["θελήματος"] == [("fol. 12r", "1", False)]
    assert len(index["Ἰησοῦ"]) == len(index["καί"]) == 2
    assert not any(word.startswith("εἰρ") for word in index)


@pytest.mark.parametrize("spaces", [" ", ""])
def test_a_coptic_index_is_of_lemmas(spaces):
    text = "ⲁϥⲥⲱⲧⲙ ⲉⲡϣⲁϫⲉ ⲁⲩⲱ ⲁϥⲃⲱⲕ ⲉⲧⲡⲟⲗⲓⲥ\nⲁⲩⲱ ⲛⲉϥⲙⲁⲑⲏⲧⲏⲥ ⲥⲉⲃⲏⲕ ⲉⲡϫⲁⲉⲓⲉ".replace(" ", spaces)
    index = {each.word: [at.line for at in each.places] for each in kalamos.publish(text).index}
    assert (index["ⲃⲱⲕ"], index["ⲡⲟⲗⲓⲥ"]) == (["1", "2"], ["1"])


def test_the_command_gives_each_part_alone_or_all_with_their_model():
    assert run("publish", "--text", LEAF, "--part", "apparatus")[1].splitlines()[:2] == [
        "fol. 12r",
        "  2 ἁγ[ίοις τοῖς] ed.",
    ]
    whole = json.loads(run("publish", "--text", LEAF, "--format", "json")[1])
    assert whole["model_hash"] in run("publish", "--text", LEAF)[1].splitlines()[-1]


def test_every_result_records_the_hash_of_its_model_s_files(tmp_path):
    text = ISAIAH.format("[.....]")
    results = [
        kalamos.restore(text, edges="ragged"),
        kalamos.rank(text, ["ⲃⲏⲕ"]),
        kalamos.emend(text),
        kalamos.divide(text),
    ]
    assert len({each.model_hash for each in results}) == 1
    assert results[0].settings["edges"] == "ragged"
    shutil.copytree(SHIPPED / "cop", tmp_path / "same")
    shutil.copytree(SHIPPED / "cop", tmp_path / "other")
    (tmp_path / "other/names.json").write_text("{}")
    hashes = [kalamos.restore(text, model=tmp_path / name).model_hash for name in ("same", "other")]
    assert hashes[0] == results[0].model_hash != hashes[1]


@pytest.mark.parametrize(
    ("text", "diplomatic"),
    [
        ("☧ δραχμὰς ͵αφ καὶ ἀρτάβας γ 𐅵 δ´. †", "☧ δραχμαϲ͵αφκαιαρταβαϲγ 𐅵δ´ †"),
        ("ἀρτάβας γ [𐅵 καὶ] vacat δ", "αρταβαϲγ[....] vacatδ"),
        ("παρὰ Σπαρ( ) ὁ λό[γος?] ἦν", "παραϲπαρολο[...]ην"),
        ("ἐν ὀνόματι δραχμὰς κ̅ε̅ Φαῶφι ι̅ς̅", "ενονοματιδραχμαϲκ̅ε̅φαωφιι̅ϲ̅"),
        ("π․․․ῶ ἄν[...]․․[..]ος", "π․․․ωαν[...]․․[..]οϲ"),
    ],
)
def test_symbols_numerals_and_traces_stay_as_they_are(text, diplomatic):
    result = kalamos.publish(text)
    assert result.reading.replace(".", "") == text.replace(".", "") + "\n"
    assert result.diplomatic == f"  1 {diplomatic}\n"
    assert not {"Σπαρ", "κύριε", "Ἰησοῦς"} & {each.word for each in result.index}


def test_a_numeral_is_no_name_even_beside_one():
    assert kalamos.publish("δραχμὰς κ̅ε̅ ἐν ὀνόματι τοῦ θ̅υ̅").reading == "δραχμὰς κ̅ε̅ ἐν ὀνόματι τοῦ θεοῦ\n"


def test_nobody_is_credited_with_another_s_letters_or_twice():
    text = "καὶ [ὁ λό]γ[ος] ἦν. πρὸ μὲν πάντων εὔχομαί σε ὑγι[αί..]ιν καὶ"
    result = kalamos.publish(text, kalamos.restore(text), editor="Me")
    notes = [(each.words, each.proposer) for each in result.apparatus]
    assert notes == [("[ὁ λό]γ[ος]", "Me"), ("ὑγι[αί]", "Me"), ("[νε]ιν", "Kalamos")]
    assert "σε" in [each.word for each in result.index]


def test_lost_lines_and_a_substitution_over_two_lines():
    assert kalamos.publish("1 καὶ ὁ\n(2 lines lost)\n4 λόγος").diplomatic == "  1 καιο\n    [2 lines]\n  4 λογοϲ\n"
    word = 'πε<lb n="2" break="no"/>πρακ'
    text = f'<ab><lb n="1"/>ὁμολογῶ <subst><add place="inline">{word}έναι</add><del>{word}ενε</del></subst> σοι</ab>'
    assert kalamos.publish(text).diplomatic == "  1 ομολογωπε\n  2 πρακεναιϲοι\n"
