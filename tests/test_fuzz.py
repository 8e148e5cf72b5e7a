"""Whatever a parser is given, it reads it or raises InputError. Sound texts are cut up and mixed with signs."""

import io
import re
import zipfile
from contextlib import suppress
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from texts import ROOT

import kalamos
from kalamos.formats import annotated, costs, editions, word
from kalamos.formats.annotations import OUTPUT_FORMATS
from kalamos.formats.write_back import write_back
from kalamos.text.document import Supplement

LEIDEN = (
    "fol. 2r\n1 κα[ὶ ὁ] λό[...] ἦ̣ν̣ ⟦δὲ⟧ {τὸν} ⟨θε⟩όν (m. 2) μην(ός) \\α/ . . ἐ-\n2 ν [ca. 5] vac. ⲡⲉ[.(ⲁ|ⲗ)\n- - -\n"
)
PLUS = (
    "<S=.grc<D=.1.column<=\n1. κα[ὶ] [.3] <:λόγος|reg|λογως:> (μην(ός)) <#ιβ=12#> ἐ\n2.- ν .2 ca.4 〚α〛 ι(¨) "
    "*stauros* /*x*/ $m2 vac.? ~|et|~la <:α|ed|β=BL 1:> lost.2lin\n3. ¯α¯ \\β/=>=D>"
)
EPIDOC = (
    '<TEI><teiHeader/><body><div type="edition"><div type="textpart" n="1"><ab><lb n="1"/>κα<supplied reason="lost" '
    'cert="low">ὶ</supplied> <gap reason="lost" quantity="3" unit="character"/><choice><reg>α</reg><orig>ε</orig>'
    '</choice> <expan>μην<ex>ός</ex></expan> <unclear>ἐ</unclear><lb n="2" break="no"/>ν<app><lem>α</lem><rdg/></app>'
    '<num value="2">β</num><hi rend="diaeresis">ι</hi><gap atLeast="2" atMost="4"/>&#945;<![CDATA[β]]></ab></div></div>'
    "</body></TEI>"
)
TEI = '<p><s><phr><w type="A" lemma="ⲁ">ⲁ</w><w><m>ϥ</m><m>[..]</m></w><lb n="2"/><w>ⲃⲱⲕ</w></phr></s></p>'
SGML = (
    '<meta a="b">\n<entity entity="person" head_tok="#u2"><norm_group norm_group="ⲡⲏⲓ">\n<norm xml:id="u1" pos="ART" '
    'func="det" head="#u2" new_sent="true" norm="ⲡ">\nⲡ\n</norm>\n<norm xml:id="u2" func="root" norm="ⲏⲓ">\n'
    '<morph morph="ⲏ">ⲏ</morph><lb n="2"/><morph morph="ⲓ">ⲓ</morph>\n</norm>\n</norm_group></entity>\n</meta>'
)
CONLLU = (
    "# sent_id = 1\n1-2\tⲡⲏⲓ\t_\t_\t_\t_\t_\t_\t_\t_\n1\tⲡ\tⲡ\tDET\tART\tA=b\t2\tdet\t_\tEntity=(place-X|Orig=ⲡ̄\n"
    "2\tⲏⲓ\tⲏⲓ\tNOUN\tN\t_\t0\troot\t_\tEntity=place)|MSeg=ⲏ-ⲓ|Multiword=ⲏⲓ_ⲁ|Markup=ⲏ<lb/>ⲓ\n\n"
)
EDITIONS = {
    "leiden": LEIDEN,
    "leiden+": PLUS,
    "epidoc": EPIDOC,
    "scriptorium": TEI,
    "beta": "*)en a)rxh=| [1h)=n]1 o( lo/[...] stra(thgo/s) a? ! &vacat$ #1 [ca. 4] [4s2]4 e)-\n2 n",
}
ANNOTATED = {
    "sgml": SGML,
    "tei": TEI,
    "conllu": CONLLU,
    "pipes": "ⲁ|ϥ|ⲃⲱ-\nⲕ_<lb/>ⲛ̄|ⲧ|ⲙⲛⲧ-ⲣⲣⲟ_[...]_.\n",
    "plain": "p. 2\n1 ⲁϥⲃⲱ-\n2 ⲕ <hi>ⲉ[..]ⲟⲗ</hi>. ⲁⲩⲱ\n\nⲡⲉϫⲁϥ &amp; <note>x</note>",
    "leiden+": "<=1. ⲁϥ[ⲃ]ⲱ\n2.- ⲕ [.3] <:ⲁⲩⲱ|reg|ⲁⲟⲩ:> .2=>",
}
TABLE = '# Kalamos costs, format 1\nintended,written,probability,count\nει,ι,0.05,2\n"^α$","^ε$",1e-3,\n'
SIGNS = [
    *"[]()<>{}⟦⟧⟨⟩|\\/._-:;=?*#$&^~¯\"',!…+`´ \n\r\t\0\x1e\x85\u2028\ufeff\u0323\u0301\u0304\u0345\uffff\ud800",
    *"0129aΣςϲⲁϥͅᾳİẞ²٣Ⅷ𐅵ḥ",
    *("9" * 5000, "ca.", "lin", "vac.", "[[", "]]", "(?)", "<!--", "-->", "<?x?>", "<_>", "</_>", "<gap/>", "&#0;"),
]
DOCX = word.new((ROOT / "examples/oxyrhynchus-letter.txt").read_text(encoding="utf-8")[:150])
WORD_MARKUP = [
    *("<w:r>", "</w:r>", "<w:p/>", '<w:sym w:char="x"/>', '<w:sym w:char="D800"/>', "<w:sym/>", "<w:t/>", "<w:br/>"),
    *("</w:t><w:tab/><w:t>", '</w:t><w:sym w:char="03B1"/><w:t>', "<!-- -->", "[..]", "<w:del/>", "w:id='²'"),
]


def mangled(chance, text, signs=SIGNS):
    pieces = re.findall(r"</?[\w:]+|\w+|.", text, re.DOTALL)
    whole = re.findall(r"<[^<>]*>", text) or pieces
    for _ in range(chance.randint(1, 4)):
        at = chance.randint(0, len(pieces))
        start = chance.randint(0, len(pieces))
        put = chance.choice([[], [chance.choice(signs)], [chance.choice(signs)], [chance.choice(whole)], None])
        pieces[at : at + chance.choice([0, 0, 1, 1, 5])] = pieces[start : start + 8] if put is None else put
    return "".join(pieces)


ELEMENTS = (
    "supplied gap unclear expan abbr ex choice corr sic app lem rdg subst add del hi num lb g div w phr note space"
)
ATTRIBUTES = "reason quantity extent unit atLeast atMost precision cert n break type rend value resp xml:lang"
VALUES = ["", "lost", "illegible", "no", "low", "line", "2", "0", "²", "1-", "diaeresis", "supraline", "textpart", "]"]


def markup(chance, depth=0):
    """Well-formed, and otherwise nonsense."""
    if depth > 3 or (depth and chance.random() < 0.4):
        return chance.choice(["λόγος", "ὁ ", " ", "\n", "α-", "\u0301", "[..]", "&amp;", ".", "(", "ⲁ"])
    name = chance.choice(ELEMENTS.split()) if depth else "ab"
    said = "".join(f' {key}="{chance.choice(VALUES)}"' for key in chance.sample(ATTRIBUTES.split(), 2))
    return f"<{name}{said}>{''.join(markup(chance, depth + 1) for _ in range(chance.randint(0, 4)))}</{name}>"


def check_edition(source, form):
    try:
        document = kalamos.parse(source, source_format=form)
    except kalamos.InputError:
        return
    assert write_back(document, []).content == source
    assert all(0 <= at <= len(document.typed) for gap in document.gaps for at in document.span(gap.start, gap.end))
    fills = [Supplement(gap, "αβ") for gap in document.gaps if gap.extent.most]
    filled = write_back(document, fills)
    assert filled.changes + len(filled.losses) >= bool(fills)
    if form in ("epidoc", "scriptorium", "docx"):
        kalamos.parse(filled.content, source_format=form)
    for to in editions.FORMATS[:-1]:
        with suppress(kalamos.InputError):
            converted = kalamos.convert(document, to).content
            if to != form and to in ("epidoc", "scriptorium"):
                ElementTree.fromstring(converted)


def check_annotated(source, form):
    try:
        result = kalamos.annotate(annotated.read(source, form))
    except kalamos.InputError:
        return
    assert all(0 <= each.start <= each.end <= len(source) for each in result.words)
    written = {each: kalamos.export(result, each).encode() for each in OUTPUT_FORMATS}
    assert written["conllu"].count(b"\n") > len(result.words)
    ElementTree.fromstring(written["tei"])


def check_table(text):
    with suppress(kalamos.InputError):
        rules = costs.read_rules(text)
        assert costs.read_rules(costs.write_rules(rules)) == pytest.approx(rules, rel=1e-5)
    with suppress(kalamos.InputError):
        assert all(each.intended != each.written for each in costs.read_slips(text))


def mangled_word(chance):
    if chance.random() < 0.2:
        at = chance.randrange(len(DOCX))
        return DOCX[:at] + chance.randbytes(2) + DOCX[at + chance.choice([2, 100]) :]
    with zipfile.ZipFile(io.BytesIO(DOCX)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            data = old.read(name)
            if name == "word/document.xml":
                head, body = data.decode().split("<w:body>")
                data = f"{head}<w:body>{mangled(chance, body, WORD_MARKUP)}".encode()
            # The styles are large, and not read.
            new.writestr(name, data[: data.index(b">", 60)] + b"/>" if "styles" in name else data)
    return file.getvalue()


seeds = given(chance=st.randoms(use_true_random=True))


@pytest.mark.parametrize("form", EDITIONS)
@settings(max_examples=40)
@seeds
def test_editions(form, chance):
    check_edition(mangled(chance, EDITIONS[form]), form)


@pytest.mark.parametrize("form", ANNOTATED)
@settings(max_examples=20)
@seeds
def test_annotated_texts(form, chance):
    check_annotated(mangled(chance, ANNOTATED[form]), form)


@settings(max_examples=60)
@seeds
def test_any_nesting_of_elements(chance):
    check_edition(markup(chance), "epidoc")


@settings(max_examples=20)
@seeds
def test_word_documents(chance):
    check_edition(mangled_word(chance), "docx")


@seeds
def test_tables_of_costs(chance):
    check_table(mangled(chance, TABLE))


@pytest.mark.parametrize("misc", ["Multiword", "Entity=(place)|Orig=)|MSeg=ⲏ-ⲓ"])
def test_faults_that_longer_runs_found_in_conllu(misc):
    check_annotated(f"1\tⲡ\t_\t_\t_\t_\t_\t_\t_\t{misc}\n", "conllu")


def test_faults_that_longer_runs_found_in_other_formats():
    assert kalamos.parse("lo/gos İſ", source_format="beta").source == "λόγος İſ"
    assert kalamos.divide("σ[γ").text.startswith("σ[γ")
    check_annotated('<p n="\0">ⲓ</p>', None)
    with pytest.raises(kalamos.InputError, match="later format"):
        costs.read_rules("# Kalamos costs, format " + "9" * 5000)


def test_the_texts_are_sound_before_they_are_mangled():
    assert all(kalamos.parse(text, source_format=form).gaps for form, text in EDITIONS.items())
    assert all(kalamos.annotate(text, source_format=form).words for form, text in ANNOTATED.items())
    assert len(costs.read_rules(TABLE)) == len(costs.read_slips(TABLE.replace("^", "").replace("$", ""))) == 2
