from dataclasses import replace

import pytest
from texts import JOHN, JOHN_DAMAGED

import kalamos
from kalamos.evaluation.cases import Loss, Style, Text, Truth, made_up_losses
from kalamos.evaluation.metrics import Outcome, figures
from kalamos.text.alphabet import GREEK


def text_of(source):
    return Text(kalamos.parse(source), "source", GREEK)


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        (Style(), "[2] ὁ λόγοσ[2]πρὸς· τὸν"),
        (Style(edges=True), "[2] ὁ λόγος [2] πρὸς· τὸν"),
        (Style("unspaced"), "[2]ολογοσ[2]προστον"),
    ],
)
def test_a_case_gives_away_only_what_its_style_shows(style, expected):
    text = text_of("[..] ὁ λό[γος] ἦν πρὸς, {δὲ} τὸν")
    case = text.case([Loss(7, 9)], style, 0, len(text))
    assert (case.text, case.truths[2].letters) == (expected, "ην")


def test_made_up_gaps_avoid_restorations_and_expansions():
    text = text_of(JOHN.replace("λόγος", "λ[όγ]ος").replace("θεόν", "θ(εό)ν"))
    losses = [loss for _, loss in made_up_losses([text], 100)]
    assert [loss.last - loss.first for loss in losses] == list(range(1, 11)) * 10
    assert not any(text.state[loss.first - 1 : loss.last + 1].any() for loss in losses)


def test_figures_on_known_outcomes():
    [gap] = kalamos.restore(JOHN_DAMAGED).gaps
    gap = replace(gap, candidates=(replace(gap.candidates[0], probability=0.95), *gap.candidates[1:]))
    truths = ["ογοσηνπ"] * 3 + ["ογοσηνξ"]
    found = figures([Outcome(str(n), Truth(letters, "", (True,) * 7), gap) for n, letters in enumerate(truths)])
    assert found["top-1"].value == 0.75
    assert found["letters"].value == 27 / 28
    assert found["calibration error"].value == pytest.approx(0.2)
    assert found["top-1"].low < 0.75 < found["top-1"].high
