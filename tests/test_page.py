"""Lines: their widths, their metre and their places."""

import pytest
from texts import DATE

import kalamos
from kalamos.text.alphabet import GREEK, SPACE
from kalamos.text.metre import Verse, cost_of

# John 1:1–4, set in a column
COLUMN = [
    "ἐν ἀρχῇ ἦν ὁ λόγος καὶ ὁ λό-",
    "γος ἦν πρὸς τὸν θεόν καὶ θε-",
    "ὸς ἦν ὁ λόγος οὗτος ἦν ἐν ἀρ-",
    "χῇ πρὸς τὸν θεόν πάντα δι’",
]
BROKEN = ["αὐτοῦ ἐγένετο καὶ χ[", "αὐτοῦ ἐγένετο οὐδὲ [", "γονεν ἐν αὐτῷ ζωὴ ἦ[", "ἡ ζωὴ ἦν τὸ φῶς τῶν ἀνθρώπων"]
# Odyssey 1.1–3
ODYSSEY = "ἄνδρα μοι ἔννεπε, Μοῦσα, πολύτροπον, ὃς μάλα πολλὰ\n"
ODYSSEY += "πλάγχθη, ἐπεὶ Τροίης {} πτολίεθρον ἔπερσεν·\nπολλῶν δ’ ἀνθρώπων ἴδεν ἄστεα καὶ νόον ἔγνω"


def gaps(lines, **options):
    return kalamos.restore("\n".join(lines), **options).gaps


def test_intact_lines_measure_a_broken_one():
    text = "\n".join([*COLUMN, BROKEN[0], "αὐτοῦ ἐγένετο οὐδὲ ἕν ὃ γέ-", "γονεν"])
    result = kalamos.restore(text)
    [gap] = result.gaps
    assert (gap.extent.kind, gap.space.lines, gap.space.shared) == ("approximate", 5, 1)
    assert 3 < gap.space.loss < 6
    assert gap.candidates[0].text == "ωρὶς"
    assert gap.candidates[0].line_length == pytest.approx(gap.usual_line_length, abs=2)
    assert "καὶ χ[ωρὶς]\nαὐτοῦ" in kalamos.write(text, result, threshold=0.3)


@pytest.mark.parametrize(
    ("lines", "filled"),
    [
        (["αὐτοῦ ἐγένετο καὶ χωρὶς α[", "τοῦ ἐγένετο οὐδὲ ἕν ὃ γέγο-"], "α[ὐ]-\nτοῦ"),
        (["αὐτοῦ ἐγένετο καὶ χωρὶς", "]ῦ ἐγένετο οὐδὲ ἕν ὃ γέγο-"], "\n[αὐτο]ῦ"),
    ],
)
def test_a_measured_edge_is_closed_when_it_is_filled(lines, filled):
    text = "\n".join([*COLUMN, *lines, "νεν"])
    written = kalamos.write(text, kalamos.restore(text), threshold=0.2)
    assert filled in written
    assert not kalamos.parse(written).gaps


def test_a_straight_edge_has_one_loss():
    straight, ragged = gaps(COLUMN + BROKEN), gaps(COLUMN + BROKEN, edges="ragged")
    assert {(gap.space.loss, gap.space.shared) for gap in straight} == {(straight[0].space.loss, 3)}
    assert len({gap.space.loss for gap in ragged}) == 3
    slanting = ["αὐτοῦ ἐγένετο καὶ χωρ[", "αὐτοῦ ἐγένετο οὐ[", "γονεν ἐν αὐ[", BROKEN[-1]]
    assert [gap.space.shared for gap in gaps(COLUMN + slanting, top=1)] == [1, 1, 1]


def test_widths_and_the_line_length_are_the_editor_s_to_change():
    lines = [*COLUMN, BROKEN[0], BROKEN[-1]]
    [usual], [wide], [given] = gaps(lines), gaps(lines, widths={"ΡΣ": 2}), gaps(lines[-2:], line_length=30)
    assert wide.space.loss > usual.space.loss + 2
    assert (given.usual_line_length, given.space.lines, round(given.space.loss)) == (30, 0, 14)


def test_a_line_s_length_counts_only_what_is_on_it():
    def length(line):
        return gaps([line + " Σεβ[...]οῦ"], widths={GREEK.alphabet: 1})[0].candidates[0].line_length

    assert length("(ἔτους) β Τραι(ανοῦ) ⟨καὶ⟩ ⟦καὶ⟧ \\τοῦ/ [2]") == 1 + 1 + 4 + 3 + 2 + 8


def test_lines_that_are_not_of_a_page_measure_nothing():
    [gap] = gaps(["ἐν ἀρχῇ", DATE, "καὶ θεὸς ἦν ὁ λόγος οὗτος ἦν ἐν ἀρχῇ", "πρὸς τὸν θ[", "πάντα δι’ αὐτοῦ"])
    assert (gap.space, gap.extent.kind) == (None, "unknown")


@pytest.mark.parametrize(
    "options", [{"widths": {"i": 1}}, {"widths": {"ι": 0}}, {"line_length": 0}, {"edges": "torn"}, {"metre": "sapphic"}]
)
def test_bad_settings_are_refused(options):
    with pytest.raises(kalamos.InputError):
        kalamos.restore("ὁ λό[...] ἦν", **options)


def scans(line, metre):
    row = kalamos.parse(line)
    return cost_of(Verse(GREEK.spell(row.letter.tolist()), [*row.boundary[:-1], SPACE], row.marks.tolist()), metre) < 9


@pytest.mark.parametrize(
    ("line", "metre"),
    [
        ("μῆνιν ἄειδε θεὰ Πηληϊάδεω Ἀχιλῆος", "hexameter"),  # Iliad 1.1
        ("Ἀτρεΐδης τε ἄναξ ἀνδρῶν καὶ δῖος Ἀχιλλεύς", "hexameter"),  # 1.7
        ("κείμεθα τοῖς κείνων ῥήμασι πειθόμενοι", "pentameter"),  # Simonides
        ("ὦ κοινὸν αὐτάδελφον Ἰσμήνης κάρα", "trimeter"),  # Antigone 1
        ("ὅσα δὴ δέδηγμαι τὴν ἐμαυτοῦ καρδίαν", "trimeter"),  # Acharnians 1
        ("ἐν ἀρχῇ ἦν ὁ λόγος καὶ ὁ λόγος ἦν πρὸς τὸν θεόν", None),
    ],
)
def test_a_line_scans_only_in_its_own_metre(line, metre):
    assert [each for each in ("hexameter", "pentameter", "trimeter") if scans(line, each)] == [metre] * bool(metre)
    assert scans(line, "elegiac") == (metre in ("hexameter", "pentameter"))


def test_only_fills_that_scan_are_given():
    text = ODYSSEY.format("ἱερὸν").replace("πολλὰ", "[.....]")
    [free], [held] = (kalamos.restore(text, top=20, metre=metre).gaps for metre in (None, "hexameter"))
    assert (held.scanned, free.scanned) == (True, False)
    assert held.candidates[0].text == "πολλὰ"
    assert held.candidates[0].probability > free.candidates[0].probability
    ranking = kalamos.rank(ODYSSEY.format("[.....]"), ["ἱερὸν", "σφίγξ"], metre="hexameter")
    assert [each.misfit for each in ranking.candidates] == [None, "it does not scan"]


def test_a_verse_ends_a_word():
    text = ODYSSEY.format("ἱερὸν").replace("πολλὰ\nπλάγχθη", "πολ[..]\n[...]γχθη")
    assert [gap.candidates[0].words for gap in kalamos.restore(text, metre="hexameter").gaps] == [
        "πολ[λὰ]",
        "[πλά]γχθη",
    ]


def test_prose_is_not_forced_into_a_metre():
    with pytest.raises(kalamos.NotationError, match="line of its own"):
        kalamos.restore(ODYSSEY.format("[.....]").replace("\n", " "), metre="hexameter")
    [gap] = kalamos.restore("τῶν ἀνθρώπων τῶν ἀνθρώπων τῶν ἀνθρώπων τῶν ἀνθρ[.]πων", metre="hexameter").gaps
    assert (gap.scanned, gap.candidates[0].letters) == (False, "ω")


@pytest.mark.parametrize(
    ("text", "places"),
    [
        (
            "fol. 12r\ncol. i\nλόγος\nλόγος\nCol. ii\nλόγος",
            ["fol. 12r, col. i, line 1", "fol. 12r, col. i, line 2", "fol. 12r, col. ii, line 1"],
        ),
        ("[f. 3v, col. b]\n5 λόγος\n4r\nλόγος", ["fol. 3v, col. b, line 5", "fol. 4r, line 1"]),
        ("Fr. 2\nrecto\nλόγος\nverso\nλόγος", ["fr. 2 recto, line 1", "fr. 2 verso, line 1"]),
        ("As edited by Hunt in his second volume, p. 12\nἐν ἀρχῇ ἦν ὁ λόγος", ["line 1"]),
        (
            '<ab><pb n="7v"/><cb n="2"/><lb n="3"/>λόγος <pb xml:id="XL94"/><lb/>λόγος</ab>',
            ["fol. 7v, col. 2, line 3", "p. XL94, line 1"],
        ),
        ('<div type="textpart" subtype="column" n="ii"><ab><lb n="1"/>λόγος</ab></div>', ["col. ii, line 1"]),
    ],
)
def test_places_are_cited_by_folio_column_and_line(text, places):
    document = kalamos.parse(text)
    assert ([line.citation for line in document.lines], document.gaps) == (places, ())
