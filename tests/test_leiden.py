import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from texts import JOHN_DAMAGED

import kalamos
from kalamos.formats import leiden
from kalamos.text.alphabet import GAP, JOINED, PUNCTUATION, SPACE, UNKNOWN, Mark
from kalamos.text.document import State, Supplement

LOST_LINES = [
    "3 lines lost",
    "(lines 3-5 lost)",
    "(traces of 2 lines)",
    "2 Traces",
    "2 [ca. 20 Buchstaben]",
    ". . . . . .",
    "[- - - -]",
    "lost.2lin",
]


def row(text, **options):
    """The written row: ? for a boundary that is not known, and each gap's extent in brackets."""
    document = kalamos.parse(text, **options).written
    gaps, letters = iter(document.gaps), document.letters()
    signs = {UNKNOWN: "?", JOINED: "", SPACE: " ", PUNCTUATION: ". "}
    entries = [f"[{next(gaps).extent}]" if letter == GAP else next(letters).letter for letter in document.letter]
    return entries[0] + "".join(signs[b] + entry for b, entry in zip(document.boundary[1:], entries[1:], strict=False))


@pytest.mark.parametrize(
    ("extent", "signs"),
    [
        (
            "4 letters",
            [
                "[....]",
                "[. . . .]",
                "[ ̣ ̣ ̣ ̣]",
                "[̣ ̣ ̣ ̣]",
                "[4]",
                "[.4]",
                "[….]",
                "[ 4 ]",
                "[4 letters]",
                "[…4…]",
                "[․․4․․]",
                "[․․․․]",
            ],
        ),
        (
            "3 letters",
            [
                "...",
                " ̣ ̣ ̣",
                "․․․",
                "+++",
                "[...?]",
                "[···]",
                "[***]",
                "[.̣.̣.̣]",
                "[..̄.]",
                " . . . ",
                "[.( o | α )(α/λ)]",
                "[.(α|λ)(!ε)]",
            ],
        ),
        ("1 letter", ["[.]", "[1]", ".", "․"]),
        (
            "about 8 letters",
            [
                "[ca. 8]",
                "[c.8]",
                "[±8]",
                "[- ca.8 -]",
                "[-ca.8-]",
                "[ca\u00a08]",
                "[+/-8]",
                "[Ca. 8]",
                "[…c.8…]",
                "[․․․c.8․․․]",
                "[ ̣ ̣c.8 ̣ ̣]",
                "[...c. 8...]",
            ],
        ),
        ("4–6 letters", ["[4-6]", "[4–6]", "[.4-6]", "[4 - 6]", "[ca. 4-6]", "[5±1]", "[....(..)]"]),
        ("unknown length", ["[- - -]", "[---]", "[—]", "[ ]", "[]", "[…]", "[-ca.?-]", "[.?]", "[?]", "[– – –]", "…"]),
    ],
)
def test_every_sign_for_a_gap(extent, signs):
    for sign in signs:
        text = f"ὁ λό{sign}ος"
        [gap] = kalamos.parse(text).gaps
        assert (str(gap.extent), text[gap.start : gap.end]) == (extent, sign)
        assert row(text) == f"ο λο?[{extent}]?οσ"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ὁ λό-\nγος", "ο λογοσ"),
        ("ὁ λό-   5\r\n  γος", "ο λογοσ"),
        ("4 ὁ λό[γ-]\n5 ος", "ο λογοσ"),
        ("ὁ λό[γ-\n5. ο]ς", "ο λογοσ"),
        ("ὁ λό[γος καὶ\nὁ θε]ός", "ο λογοσ και ο θεοσ"),
        ("ὁ λό-\n[...]", "ο λο[3 letters]"),
        ("ὁ λόγος\n[...] θεός", "ο λογοσ?[3 letters] θεοσ"),
        ("ὁ λόγος [-ca.?-]\nθεός", "ο λογοσ [unknown length]?θεοσ"),
        ("ὁ λόγος\n ̣ ̣ος", "ο λογοσ?[2 letters]?οσ"),
        ("5. ..ος καί", "[2 letters]?οσ και"),
        ("ὁ λό|γος", "ο λογοσ"),
        ("ὁ λόγος. καὶ", "ο λογοσ. και"),
        ("[ἔρρωσο.] Θὼθ", "ερρωσο. θωθ"),
        ("[καὶ ....] θεός", "και [4 letters] θεοσ"),
        ("ὁ λό{γ}γος ⟦καί⟧ [[δέ]] ἦν", "ο λογοσ ην"),
        ("ὁ {λ}λόγος", "ο λογοσ"),
        ("ὁ ⟦λό[..]ς⟧ ἦν", "ο λο?[2 letters]?σ ην"),
        ("ὁ vac. λόγος (m. 2) ἦν vacat δέ", "ο λογοσ ην δε"),
        ("ὁ λό[γος?] ἦ[ν](?) δέ", "ο λογοσ ην δε"),
        ("P.Oxy. 12 [verso] ... [4]\nὁ λόγος", "ο λογοσ"),
        ("ὁ λόγος\n- - - - -\nθεός", "ο λογοσ?[lost lines]?θεοσ"),
        ("ὁ λόγος\n(3 lines lost)\nθεός", "ο λογοσ?[lost lines]?θεοσ"),
        (
            "]ος καὶ θε[\nκαὶ λό]γος ἦ[ν δὲ",
            "[unknown length]?οσ και θε?[unknown length]?[unknown length]?και λογοσ ην δε?[unknown length]",
        ),
        *((f"ὁ λόγος\n{sign}\nθεός", "ο λογοσ?[lost lines]?θεοσ") for sign in LOST_LINES),
        *((f"ὁ λό{hyphen}\nγος", "ο λογοσ") for hyphen in "‐–¬\u00ad\x1e\x1f"),
        ("ὁ λό\x1fγος\n———\nθεός", "ο λογοσ θεοσ"),
        ("Κα[..] . [..]ς καί", "κα?[2 letters]?[1 letter]?[2 letters]?σ και"),
        ("]αι . [", "[unknown length]?αι?[1 letter]?[unknown length]"),
        ("ⲙⲙⲟ[ϥ] . ⲁⲩⲱ", "ⲙⲙⲟϥ. ⲁⲩⲱ"),
        ("σε εὔχομαι.[ἔτους]", "σε ευχομαι. ετουσ"),
        ("[τοῦ       λό]γου", "του?[unknown length]?λογου"),
        ("καὶ λόγ[ ca. 8\n..]ος", "και λογ?[about 8 letters]?[unknown length]?οσ"),
        ("ⲡⲉⲭ[\u0305.\u0305] ⲡⲉ", "ⲡⲉⲭ?[1 letter] ⲡⲉ"),
        ("δραχ[..](ὰς)", "δραχ?[2 letters]ασ"),
        ("\u2206ίων [·] καί", "διων. και"),
        ("ⲁϥⲃⲱⲕ ⲉⲃ\nⲟⲗ", "ⲁϥⲃⲱⲕ ⲉⲃ?ⲟⲗ"),
        ("ⲁϥ-\nⲃⲱⲕ\nⲉⲃⲟⲗ", "ⲁϥⲃⲱⲕ ⲉⲃⲟⲗ"),
        ("ⲡⲟⲩⲟⲉⲓ⳯ ⲙ", "ⲡⲟⲩⲟⲉⲓⲛ ⲙ"),
        ("πϣαϫε ντε πνουτε", "ⲡϣⲁϫⲉ ⲛⲧⲉ ⲡⲛⲟⲩⲧⲉ"),
        ("ὁ λόγoς ⲡϫoⲉïⲥ ἦν ἦν ἦν", "ο λογοσ ⲡϫⲟⲉⲓⲥ ην ην ην"),
    ],
)
def test_lines_and_signs(text, expected):
    assert row(text) == expected


@pytest.mark.parametrize(
    ("text", "state"),
    [
        *((f"λό{signs[0]}γ{signs[1]}ος", State.OMITTED) for signs in ("<>", "⟨⟩", "‹›", "〈〉")),
        *((f"λό{signs[0]}γ{signs[1]}ος", State.ADDED) for signs in ("\\/", "`´", "⸌⸍")),
        ("λό[γ]ος", State.RESTORED),
        ("λόγ̣ος", State.DOUBTFUL),
        ("λό(γ)ος", State.EXPANDED),
        ("λό[(γ)]ος", State.RESTORED | State.EXPANDED),
        ("λό{γ}ος", State.SURPLUS),
        ("λό⟦γ⟧ος", State.DELETED),
        ("λό[[γ]]ος", State.DELETED),
        ("λό⌈γ⌉ος", State.CORRECTED),
    ],
)
def test_editorial_states(text, state):
    assert [letter.state for letter in kalamos.parse(text).letters()] == [0, 0, state, 0, 0]


def test_marks():
    assert [letter.marks for letter in kalamos.parse("Ὁ ᾧ").letters()] == [
        Mark.ROUGH | Mark.CAPITAL,
        Mark.ROUGH | Mark.CIRCUMFLEX | Mark.SUBSCRIPT,
    ]
    for apostrophe in "’ʼ'᾽᾿\u0313":
        assert next(kalamos.parse(f"δ{apostrophe} ἦν").letters()).marks == Mark.ELISION
    for stroke in "\u0304\u0305\ufe24\u035e":
        assert next(kalamos.parse(f"[ⲛ]{stroke}ϭⲓ").letters()).marks == Mark.STROKE


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("col. i\n1 α\nβ\ncol. ii\nγ\n2 δ", "1 2 1 2"),
        ("α\nβ 200\nγ 3", "1 2 3"),
        ("α\n2\nβ\n↓ 7 γ\n8′ δ", "1 3 7 8′"),
    ],
)
def test_line_labels(text, labels):
    document = kalamos.parse(text)
    assert [document.line_at(letter.start).label for letter in document.letters()] == labels.split()


def test_lines_are_counted_from_their_numbers():
    document = kalamos.parse("Title\n\nα\nβ\n35 γ\nδ\n- - -\nε   40\n40a ζ\nη")
    assert [document.line_at(letter.start).label for letter in document.letters()] == [
        "33",
        "34",
        "35",
        "36",
        "40",
        "40a",
        "41",
    ]


@pytest.mark.parametrize(
    "typed",
    [
        unicodedata.normalize("NFD", JOHN_DAMAGED),
        JOHN_DAMAGED.replace("ό", "\u1f79").replace("ς", "ϲ"),
        JOHN_DAMAGED.replace(" ", "\u00a0"),
        JOHN_DAMAGED.replace("[.......]", "[…….]"),
        "\ufeffJohn 1\r\n\r\n1\t" + JOHN_DAMAGED.replace(", ", ",  \r\n").replace("ἀρχῇ", "ἀρ-\r\nχῇ") + "\r\n",
    ],
)
def test_typing_habits_change_nothing(typed):
    clean, other = kalamos.parse(JOHN_DAMAGED), kalamos.parse(typed)
    for column in ("letter", "boundary", "marks", "state"):
        assert getattr(other, column).tolist() == getattr(clean, column).tolist()
    assert [gap.extent for gap in other.gaps] == [gap.extent for gap in clean.gaps]


@pytest.mark.parametrize(
    ("text", "line", "column", "remedy"),
    [
        ("ὁ λόγος\nκαὶ [.... θεὸς ἦν", 2, 5, "Put ]"),
        ("ὁ [λόγος καὶ θεὸς ἦν", 1, 3, "Put ]"),
        ("ὁ [λόγος καὶ [...] ἦν", 1, 3, "Put ]"),
        ("ΟΛΟ[...ΚΑΙ", 1, 4, "Put ]"),
        ("ὁ λόγος ...] θεός", 1, 12, "Put ["),
        ("ὁ λόγος\r\nκαὶ [6-4] ἦν", 2, 6, "[4-6]"),
        ("ὁ [0] ἦν", 1, 4, "[- - -]"),
        ("ὁ [1234567] ἦν", 1, 4, "[- - -]"),
        ("ὁ [ca. x] ἦν", 1, 3, "[ca. 4]"),
        *((f"ὁ [{sign}] ἦν", 1, 3, "[ca. 4]") for sign in ("4/5", "10+", "xxx", "¹⁰", "4, 5")),
        ("ὁ ⟦λόγος ἦν", 1, 3, "Put ⟧"),
        ("ὁ λόγος} ἦν", 1, 8, "Put {"),
    ],
)
def test_faults_are_placed_and_have_a_remedy(text, line, column, remedy):
    with pytest.raises(kalamos.NotationError) as fault:
        kalamos.parse(text)
    assert (fault.value.line, fault.value.column) == (line, column)
    assert remedy in str(fault.value)


@pytest.mark.parametrize(
    ("text", "words", "rest", "expected"),
    [
        ("λό[...] ἦν", "γος", None, "λό[γος] ἦν"),
        ("ὁ[5]ἦν", " λόγος ", None, "ὁ [λόγος] ἦν"),
        ("[ὁ ca. 5] ἦν", "λόγος", None, "[ὁ λόγος] ἦν"),
        ("ὁ λό..ς", "γο", None, "ὁ λόγ̣ο̣ς"),
        ("ὁ λό[- - -]", "γος", "after", "ὁ λό[γος - - -]"),
        ("ὁ λό[ ]", "γος", "after", "ὁ λό[γος - - -]"),
        ("ὁ λό[", "γος", "after", "ὁ λό[γος - - -]"),
        ("ὁ λό[γ", "ος", "after", "ὁ λό[γος - - -]"),
        ("]γος ἦν", "λό", "before", "[- - - λό]γος ἦν"),
        ("ὁ λ[..-]\nος", "όγ", None, "ὁ λ[όγ-]\nος"),
        ("ὁ λ[2-]\nος", "όγ", None, "ὁ λ[όγ-]\nος"),
        ("ὁ λόγο[.]\nἦν", "ς ", None, "ὁ λόγο[ς]\nἦν"),
        ("ὁ λό . . ς", "γο", None, "ὁ λόγ̣ο̣ς"),
    ],
)
def test_writing_a_supplement(text, words, rest, expected):
    document = kalamos.parse(text)
    assert leiden.write(document, [Supplement(document.gaps[0], words, rest)]) == expected


WORDS = st.text("αβγδεηικλμνοπρτυω", min_size=1, max_size=6)
PIECES = st.one_of(
    WORDS,
    WORDS.map("[{}]".format),
    st.integers(1, 12).map("[{}]".format),
    st.integers(1, 6).map(lambda n: f"[{'.' * n}]"),
)


@given(st.lists(st.tuples(PIECES, st.sampled_from(["", " ", "\n", "-\n", ", "])), max_size=12))
def test_filling_every_gap_keeps_every_letter(pieces):
    text = "ὁ " + "".join(piece + divider for piece, divider in pieces)
    document = kalamos.parse(text)
    assert leiden.write(document) == text
    filled = kalamos.parse(leiden.write(document, [Supplement(gap, "ξ" * gap.extent.least) for gap in document.gaps]))
    assert not filled.gaps
    assert [each.letter for each in filled.letters() if each.letter != "ξ"] == [
        each.letter for each in document.letters()
    ]
    restored = [each for each in filled.letters() if each.letter == "ξ" and State.RESTORED in each.state]
    assert len(restored) == sum(gap.extent.least for gap in document.gaps)


@settings(max_examples=1500)
@given(
    st.lists(
        st.sampled_from([*"αὁςⲁϣⲛac[[]]..  --\n\r(){}⟦⟧<>|!?+…45\u0323\u0304’\\/", "ca.", "[[", "\ud800"]), max_size=16
    )
)
def test_any_text_gives_a_document_or_our_own_error(characters):
    text = "".join(characters)
    try:
        document = kalamos.parse(text)
    except kalamos.InputError:
        return
    assert (document.end[:-1] <= document.start[1:]).all()
    assert [gap.start for gap in document.gaps] == document.start[document.letter == GAP].tolist()
    for letter in document.letters():
        assert letter.letter in (language.bare(text[letter.start]) for language in kalamos.text.alphabet.LANGUAGES)
        assert document.line_at(letter.start).start <= letter.start
