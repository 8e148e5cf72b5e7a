import re
import unicodedata
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kalamos
from kalamos.formats.editions import FORMATS
from kalamos.text.alphabet import JOINED, Mark
from kalamos.text.document import Extent, State

quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)
LEIDEN = "1 Αὐρήλιος [τῷ ἀ]δελφῷ χαί-\n"
LEIDEN += "2 ρειν. πρὸ μ̣ὲν [....] εὔχομαί ⟨σ⟩ε {και} ⟦τω⟧ μην(ός) \\ἔτι/ [ca. 8] ․․ [4-6] ιβ [- - -]\n"
PLUS = """<S=.grc<=
1. Αὐρήλιος [τῷ ἀ]δελφῷ χαί
2.- ρειν. πρὸ μ̣ὲν [.4] εὔχομαί <σ>ε {και} 〚τω〛 (μην(ός)) \\ἔτι/ [ca.8] .2 [.4-6] <#ιβ=12#> [.?]
=>"""
EPIDOC = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>λόγος</title></teiHeader><text><body>
<div type="edition" xml:lang="grc"><ab><!-- καί -->
<lb n="1"/><persName>Αὐρήλιος</persName> <supplied reason="lost">τῷ ἀ</supplied>δελφῷ χαί
<lb n="2" break="no"/>ρειν. πρὸ <unclear>μ</unclear>ὲν <gap reason="lost" quantity="4" unit="character"/> εὔχομαί
<supplied reason="omitted">σ</supplied>ε <surplus>και</surplus> <del rend="erasure">τω</del>
<expan><abbr>μην</abbr><ex>ός</ex></expan> <add place="above">ἔτι</add><note>οὐ</note>
<gap reason="lost" quantity="8" unit="character" precision="low"/>
<gap reason="illegible" quantity="2" unit="character"/>
<gap reason="lost" atLeast="4" atMost="6" unit="character"/> <num value="12">ιβ</num>
<gap reason="lost" extent="unknown" unit="character"/></ab></div>
<div type="translation"><p>Αυρήλιος προς τον αδελφό</p></div></body></text></TEI>
"""


def row(text, **options):
    document = kalamos.parse(text, **options)
    letters = [(e.letter, e.marks, e.state % State.NUMERAL, e.boundary == JOINED) for e in document.letters()]
    return letters, [(gap.extent, gap.illegible) for gap in document.gaps]


def spelled(text):
    return "".join(" " * (e.boundary != JOINED) + e.letter for e in kalamos.parse(text).letters()).strip()


@pytest.mark.parametrize("source", [LEIDEN, PLUS, EPIDOC])
@pytest.mark.parametrize("to", FORMATS)
def test_every_format_converts_to_every_other(source, to):
    converted = kalamos.convert(source, to).content
    assert kalamos.parse(converted).form == to
    assert row(converted) == row(LEIDEN)
    assert [line.label for line in kalamos.parse(converted).lines] == ["1", "2"]


VARIANTS = {
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "oxia": lambda text: text.replace("ί", "\u1f77").replace("ό", "\u1f79"),
    "lunate": lambda text: text.replace("σ", "ϲ").replace("ς", "ϲ"),
    "look-alike": lambda text: text.replace("Αὐρήλιος", "Aὐρήλιoς"),
    "no-break space": lambda text: text.replace("πρὸ ", "πρὸ\u00a0"),
    "soft hyphen": lambda text: text.replace("δελφ", "δελ\u00adφ"),
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "raised dot": lambda text: text.replace("ρειν.", "ρειν\u0387"),
}


@pytest.mark.parametrize("source", [LEIDEN, PLUS, EPIDOC])
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_text_as_it_is_typed_reads_like_the_clean_one(source, variant):
    typed = VARIANTS[variant](source)
    assert row(typed) == row(LEIDEN)
    document = kalamos.parse(typed)
    start, end = document.span(document.gaps[0].start, document.gaps[0].end)
    assert typed[start:end] in ("[....]", "[.4]", '<gap reason="lost" quantity="4" unit="character"/>')


letters = st.text("αβεηιλνοτυωάῶἐ", min_size=1, max_size=4)
pieces = st.one_of(
    letters,
    st.builds(str.format, st.sampled_from(["[{}]", "{}\u0323", "⟨{}⟩", "{{{}}}", "⟦{}⟧", "⸌{}⸍", "⌈{}⌉"]), letters),
    st.sampled_from(["α[...]ε", "α[ca. 9]ε", "α[3-5]ε", "α[- - -]ε", "α․․ε", "α[30]ε", "α- ca. 5 -ε"]),
)
words = st.builds(str.__add__, st.lists(pieces, min_size=1, max_size=3).map("".join), st.sampled_from(["", "", "(ων)"]))
texts = st.lists(
    st.builds(str.__add__, words, st.sampled_from([" ", ", ", "· ", "\n", "α-\nα"])), min_size=1, max_size=5
)


@quick
@given(texts.map(lambda each: f"καὶ {''.join(each)}τὸν"), st.sampled_from(FORMATS))
def test_round_trips_keep_letters_gaps_and_states(text, to):
    there = kalamos.convert(text, to, source_format="leiden")
    assert row(there.content, source_format=to) == row(text)
    assert row(kalamos.convert(there.content, "leiden", source_format=to).content) == row(text)
    assert all("stays in Unicode" in each.what for each in there.losses)


@quick
@given(texts.map("".join), st.sampled_from(["leiden+", "epidoc", "scriptorium"]))
def test_each_letter_is_where_its_offsets_say(text, to):
    typed = kalamos.convert(f"καὶ {text}τὸν", to, source_format="leiden").content
    document = kalamos.parse(typed, source_format=to)
    for each in document.letters():
        assert typed[slice(*document.span(each.start, each.start + 1))] == document.source[each.start]


SIGNS = [
    *"[]()<>{}〚〛|\\/.-?*#$_~¯\"= \n1α\u0323\u0304&;", "<:", ":>", "|reg|", "<#", "=1#>", "<=", "=>", "<D=.1", "=D>",
    "λόγος", "ⲛⲟⲩⲧⲉ", "2.- ", ".3", "lost.2lin", " ι(¨)", "lo/gos", "<lb/>", '<lb break="no"/>', "<gap/>", "<phr>",
    "</phr>", '<gap quantity="0"/>', "<choice/>", "<app><rdg/></app>", "<ex>α</ex>", "<unclear>", "</unclear>", "&amp;",
]  # fmt: skip


@settings(quick, max_examples=250)
@given(
    st.lists(st.sampled_from(SIGNS), max_size=10).map("".join),
    st.sampled_from(FORMATS[:5]),
    st.sampled_from(FORMATS[:5]),
)
def test_any_text_gives_a_result_or_our_own_error(text, form, to):
    try:
        assert kalamos.convert(text, to, source_format=form).content
    except kalamos.InputError as error:
        assert str(error)


@pytest.mark.parametrize(
    ("text", "form", "gaps"),
    [
        ("καὶ ὁ λόγος <i>vacat</i>\nἦν [..] τὸν", "leiden", 1),
        ("1. καὶ ὁ λόγος\n2.- - - ἦν πρὸς", "leiden", 1),
        ("P.Oxy. 2.396\nκαὶ [ca.5] ἦν, ed.2 πρὸς.1 [....]", "leiden", 2),
        ("1. καὶ [ca.5] ἦν ca.5 πρὸς", "leiden+", 2),
        ("1. καὶ |_λόγος_| ἦν", "leiden+", 0),
        ("πρὸς τὸν θεόν.2 οὗτος ἦν ὁ λόγος.3πάντα", "leiden", 0),
        ("ⲁ|ϥ|ⲃⲱⲕ|_ⲉ|ⲡ|ⲏⲓ", "leiden", 0),
        ("καὶ λ.2ος ἦν", "leiden+", 1),
        ("<x>καὶ λόγος</x>", "epidoc", 0),
    ],
)
def test_formats_are_told_apart(text, form, gaps):
    assert (kalamos.parse(text).form, len(kalamos.parse(text).gaps)) == (form, gaps)


@pytest.mark.parametrize(
    "text", ["<lg><l>καὶ</l><l>τὸν</l></lg>", "<ab><w>καὶ</w><w>τὸν</w></ab>", "καὶ (l. κἀν) τὸν", "καὶ <sic> τὸν"]
)
@pytest.mark.parametrize("to", ["leiden", "leiden+", "epidoc"])
def test_words_stay_apart_and_remarks_are_no_words(text, to):
    assert spelled(kalamos.convert(text, to).content) == "και τον"


def test_a_group_runs_on_over_the_layout_of_the_file():
    assert spelled('<phr><w>ⲧ</w>\n<w>ⲡⲟ<lb n="4"/>ⲗⲓⲥ</w></phr>') == "ⲧⲡⲟⲗⲓⲥ"
    assert spelled("<phr>\n <w>\n  ⲁ\n </w>\n <w>ϥ</w>\n</phr>\n<lb/><phr><w>ⲇ<hi>ⲉ</hi></w></phr>") == "ⲁϥ ⲇⲉ"


def test_a_stop_before_a_flourish_is_no_lost_letter():
    assert not kalamos.parse("ⲙⲛ ⲟⲩϫⲁⲓ .ⲻ").gaps


@pytest.mark.parametrize("rend", ["diaeresis", "asper", "acute", "supraline"])
def test_a_mark_on_a_doubtful_letter_survives_leiden_plus(rend):
    xml = f'<hi rend="{rend}"><unclear>υ</unclear></hi>ιός'
    assert xml in kalamos.convert(kalamos.convert(f"<ab>ὁ {xml}</ab>", "leiden+").content, "epidoc").content


def test_a_diaeresis_is_read_with_its_letter():
    [_, letter, *_] = kalamos.parse("<=1. ὁ  υ̣(¨)ιός=>").letters()
    assert (letter.marks, letter.state) == (Mark.DIAERESIS, State.DOUBTFUL)
    assert spelled("<=1. προ ι(¨)κα=>") == "προικα"


def test_a_gap_in_a_supplement_is_of_lost_letters():
    document = kalamos.parse("ὁμολο[γῶ .5]", source_format="leiden+")
    assert [each.state for each in document.letters()][-3:] == [0, State.RESTORED, State.RESTORED]
    assert row("ὁμολο[γῶ .5]", source_format="leiden+")[1] == row("ὁμολο[γῶ .5]")[1] == [(Extent.exactly(5), False)]


@pytest.mark.parametrize("text", ['<lb n="1"/>καὶ <x a="b">τὸν</x><lb n="1"/>λόγον', "<=1. καὶ τὸν\n1. λόγον=>"])
def test_lines_with_one_number_and_unknown_elements_keep_their_words(text):
    assert spelled(text) == "και τον λογον"
    assert [line.label for line in kalamos.parse(text).lines] == ["1", "1"]


@pytest.mark.parametrize(
    ("entry", "read"),
    [
        ("<:ἡμῖν|reg|ἡμεῖν:>", "ημειν"),
        ("<:λόγος|corr|λότος:>", "λογοσ"),
        ("<:τόν|subst|τήν:>", "τον"),
        ("<:ἡμῶν||alt||ὑμῶν|ὑμῖν:>", "ημων"),
        ("<:τὸ=BL 1.2|ed|<:τά|reg|τε:>:>", "το"),
    ],
)
def test_of_rival_readings_one_is_read_and_all_are_converted(entry, read):
    xml = kalamos.convert(f"<=1. {entry}=>", "epidoc")
    assert spelled(entry) == spelled(xml.content) == read
    assert entry in kalamos.convert(xml.content, "leiden+").content
    assert not xml.losses
    assert "the reading in" in kalamos.convert(entry, "leiden").losses[0].what


def test_a_conversion_says_what_it_cannot_keep_and_where():
    losses = {(each.what, each.line, each.column) for each in kalamos.convert(EPIDOC, "leiden+").losses}
    assert losses == {
        ("the header", 2, 42),
        ("a comment", 3, 40),
        ("the markup <persName>", 4, 12),
        ("the translation beside the edition", 12, 1),
    }
    [loss] = kalamos.convert("καὶ\nτὸν [..(α|λ).]", "epidoc").losses
    assert (loss.what, loss.line, loss.column) == ("the exact extent or traces of a gap", 2, 5)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("[qeo/s] e)[s]ti", "[θεός] ἐ[σ]τι"),
        ("*)ihsou=s, r(h/tw|r: d' ou)k", "Ἰησοῦς, ῥήτῳρ· δ’ οὐκ"),
        ("o( stra(thgo/s) dr(axma/s) ka)gw\\ o(mo(logw=)", "ὁ στρα(τηγός) δρ(αχμάς) κἀγὼ ὁμο(λογῶ)"),
        ("*(O *LO/GOS H)=N", "Ὁ Λόγος ἦν"),
        ("lo/gos[...] pros-\nh=lqe [ca. 4] [4] w?)=n", "λόγοσ[...] προσ-\nῆλθε [ca. 4] [4] ὦ̣ν"),
        ("mhn[1o/s]1 [4kai\\]4 &sic$ tw=|", "μην(ός) ⟦καὶ⟧ sic τῷ"),
    ],
)
def test_beta_code(code, text):
    assert kalamos.convert(code, "leiden").content == unicodedata.normalize("NFC", text)
    assert row(kalamos.convert(text, "beta").content) == row(text)


@pytest.mark.parametrize("form", ["leiden", "leiden+", "epidoc", "scriptorium", "docx"])
def test_annotate_reads_every_format_and_no_escape_leaks(form):
    source = kalamos.convert("1 ⲁϥⲃ<ⲱ>ⲕ ⲉⲧⲡⲟ-\n2 ⲗⲓⲥ [....] ⲁϥⲥⲱ[ⲧⲙ]\n3 ⲉⲣⲟϥ", form).content
    result = kalamos.annotate(source)
    lemmas = [word.lemma for word in result.words if word.pos != "UNKNOWN"]
    assert lemmas == ["ⲁ", "ⲛⲧⲟϥ", "ⲃⲱⲕ", "ⲉ", "ⲡ", "ⲡⲟⲗⲓⲥ", "ⲁ", "ⲛⲧⲟϥ", "ⲥⲱⲧⲙ", "ⲉ", "ⲛⲧⲟϥ"]
    assert "&lt;" not in kalamos.convert(source, "leiden").content + kalamos.convert(source, "leiden+").content
    assert ElementTree.fromstring(kalamos.export(result, "tei")).tag.endswith("TEI")


def test_entities_are_read_only_from_the_text_itself(tmp_path):
    (secret := tmp_path / "other.txt").write_text("ἄλλος", encoding="utf-8")
    assert spelled('<!DOCTYPE a [<!ENTITY k "καὶ">]><a>&k; τ&#x3cc;ν</a>') == "και τον"
    for declaration in (f'[<!ENTITY k SYSTEM "{secret.as_uri()}">]', f'SYSTEM "{secret.as_uri()}"'):
        with pytest.raises(kalamos.NotationError, match="line 2, column 8: this entity is defined outside"):
            kalamos.parse(f"<!DOCTYPE a {declaration}>\n<a>τὸν &k;</a>")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<ab>καὶ\nτὸν <hi>λόγον</ab>", "line 2, column 16: the XML is malformed: the <hi> of line 2 is not closed"),
        ("<ab>καὶ & τὸν</ab>", "line 1, column 10: the XML is malformed"),
        ('<ab>καὶ\n<gap quantity="0"/></ab>', "line 2, column 1: a gap cannot be"),
        ("<phr>\n<w>ⲁ[0]ϥ</w></phr>", "line 2, column 6: a gap cannot be"),
        ("<=1. καὶ\n2. [τὸν λόγον=>", "line 2, column 4: this sign is never closed"),
        ("<=1. καὶ τὸν]=>", "line 1, column 13: this ] closes nothing"),
        ("<=1. μην(ός)=>", "line 1, column 9: Leiden+ puts a whole abbreviated word"),
        ("ⲁϥⲃⲱⲕ \ue012ⲡⲏⲓ", "line 1, column 7: the character U+E012 belongs to a legacy font"),
        ("<=1. καὶ [....]=>", "line 1, column 10: Leiden+ writes a gap as"),
        ("<ab>καὶ ὁ", "the <ab> of line 1 is not closed"),
        ("Dear Sir, and/or (see a) he/she", "neither Coptic nor Greek"),
        ("afbwk epyi nte pnoute", "legacy font"),
        (b"PK\3\4 and no more", "not a Word document"),
    ],
)
def test_bad_input_is_named_with_its_place(text, message):
    with pytest.raises(kalamos.InputError, match=re.escape(message)):
        kalamos.parse(text)


def test_an_expansion_within_unclear_letters_gets_no_underdots():
    document = kalamos.parse("<ab><unclear><expan>στρ<ex>ατηγῷ</ex></expan></unclear></ab>")
    assert document.source == "σ̣τ̣ρ̣(ατηγῷ)"
