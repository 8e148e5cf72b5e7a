"""How restore, rank and emend use the corpus."""

import pytest
from test_corpus import LEASE, corpus_of
from texts import JOHN, SAHIDIC

import kalamos

WHOLE = LEASE.replace("[", "").replace("]", "").replace("Σαραπίων", "Ἡρακλῆς")
LOST = "Σενέπτα ἐκ τοῦ Μενεστράτου κλήρου"
LETTERS = "σενεπταεκτουμενεστρατουκληρου"


@pytest.fixture
def corpus(tmp_path):
    return corpus_of(tmp_path, {"lease.txt": LEASE, "john.txt": JOHN, "coptic.txt": SAHIDIC})[0]


def only(text, **options):
    [gap] = kalamos.restore(text, **options).gaps
    return gap


@pytest.mark.parametrize("sign", ["[29]", "[ca. 27]", "[- - -]"])
def test_a_parallel_proposes_a_long_fill(corpus, sign):
    text = WHOLE.replace(LOST, sign)
    best = only(text, corpus=corpus).candidates[0]
    assert (best.letters, best.probability > 0.8) == (LETTERS, True)
    [cited] = best.citations
    assert (cited.source.name, cited.place, cited.wording) == ("lease", "line 3", LOST)
    assert (cited.exact, cited.restored) == (True, False)
    assert cited.before.endswith("περὶ κώμην ")
    assert cited.after.startswith(" ἀρούρας")
    assert all(each.letters != LETTERS and not each.citations for each in only(text, corpus=False).candidates)


def test_the_slips_of_the_other_copy_are_mended(tmp_path):
    corpus, _ = corpus_of(tmp_path, {"copy.txt": LEASE.replace("τέσσαρα τὰς ὑπαρχούσας", "τέσξαρα τὰς ὑπαρούσας")})
    best = only(WHOLE.replace("τέσσαρα τὰς ὑπαρχούσας", "[20]"), corpus=corpus).candidates[0]
    assert (best.letters, best.citations[0].exact) == ("τεσσαρατασυπαρχουσασ", False)


def test_a_parallel_shows_a_miscount_and_obeys_traces(corpus):
    assert only(WHOLE.replace("Μενεστράτου", "[10]"), corpus=corpus).miscounted.letters == "μενεστρατου"
    traced = only(WHOLE.replace("Μενεστράτου", "[(!μ)..........]"), corpus=corpus, top=30)
    assert not any(each.letters.startswith("μ") for each in traced.candidates)


def test_a_parallel_at_a_broken_edge(corpus):
    best = only(WHOLE.partition("στράτου")[0].replace("\n", " ") + "[", corpus=corpus).candidates[0]
    assert (best.letters, len(best.citations)) == ("στρατου", 1)


def test_a_restoration_is_cited_as_one_and_counts_for_less(tmp_path):
    text, found = WHOLE.replace("Μενεστράτου", "[11]"), []
    for name, wording in (("read", "Μενεστράτου"), ("guessed", "[Μενεστράτου]")):
        other = LEASE.replace("Μενεστράτου", wording).replace("Σενέπτα", "Σενέπτων")
        found.append(only(text, corpus=corpus_of(tmp_path / name, {"other.txt": other})[0]).candidates[0])
    assert [(each.citations[0].wording, each.citations[0].restored) for each in found] == [
        ("Μενεστράτου", False),
        ("[Μενεστράτου]", True),
    ]
    assert found[0].probability > 0.8 > found[1].probability


def test_a_text_is_not_its_own_parallel(corpus, tmp_path):
    (path := tmp_path / "texts/lease.txt").write_text(WHOLE.replace(LOST, "[29]"), encoding="utf-8")
    same = [
        only(kalamos.read(path), corpus=corpus),
        only(LEASE, review=True, corpus=corpus),
        only(kalamos.convert(LEASE, "epidoc").content, review=True, corpus=corpus),
        only(LEASE.splitlines()[3], review=True, corpus=corpus),
        only(LEASE.replace("κριθῇ καὶ", "........").replace("Σαραπίων", "Σεραπίων"), corpus=corpus),
    ]
    assert not any(each.citations for gap in same for each in gap.candidates)
    assert same[1].review == only(LEASE, review=True, corpus=False).review
    assert kalamos.parallels(LEASE, corpus=corpus).parallels == ()


def test_an_unrelated_corpus_changes_next_to_nothing(corpus):
    text = "Διονύσιος Ἀπολλωνίῳ τῷ [......] πλεῖστα χαίρειν. πρὸ μὲν πάντων εὔχομαί σε ὑγιαίνειν"
    aided, alone = (only(text, corpus=each).candidates[0] for each in (corpus, False))
    assert (aided.text, aided.citations) == (alone.text, ())
    assert aided.probability == pytest.approx(alone.probability, abs=0.02)


def test_rank_agrees_with_restore_and_follows_the_corpus_as_it_changes(corpus):
    text, readings = WHOLE.replace("Μενεστράτου", "[11]"), ["Ἀπολλοδώρου", "Μενεστράτου"]
    result = kalamos.rank(text, readings, corpus=corpus)
    best = result.candidates[0]
    assert (best.text, best.citations[0].source.name) == ("Μενεστράτου", "lease")
    assert best.probability == pytest.approx(only(text, corpus=corpus).candidates[0].probability, abs=0.03)
    assert result.settings["corpus"] == corpus.revision
    corpus.remove("lease")
    assert kalamos.rank(text, readings, corpus=corpus).candidates[0].text == "Ἀπολλοδώρου"


def test_probabilities_with_parallels_add_up(corpus):
    for word in ("Πανεχώτῃ", "ἔτη", "ξυλαμῆσαι", "ἑπτά"):
        for sign in ("[3]", "[2-9]", "[- - -]"):
            assert (
                sum(each.probability for each in only(WHOLE.replace(word, sign), corpus=corpus, top=99).candidates) <= 1
            )


def test_emend_cites_the_reading_of_another_copy(corpus):
    text = WHOLE.replace("Μενεστράτου", "Μενεστάτου")

    def flag(chosen):
        return next(
            each
            for each in kalamos.emend(text, corpus=chosen, threshold=0, every_word=True).flags
            if "Μεν" in each.word
        )

    aided = flag(corpus)
    assert (aided.suggestions[0].letters, aided.suggestions[0].citations[0].place) == ("μενεστρατου", "line 3")
    assert aided.probability > max(0.1, 20 * flag(False).probability)


def test_emend_does_not_follow_a_faulty_copy_or_the_text_itself(tmp_path):
    faulty = JOHN.replace("πρὸς τὸν θεόν,", "πρὸς τὸν θξόν,")
    corpus, _ = corpus_of(tmp_path, {"faulty.txt": faulty})
    assert kalamos.emend(JOHN, corpus=corpus).flags == kalamos.emend(JOHN, corpus=False).flags
    for text in (faulty, faulty[:70]):
        aided, alone = (kalamos.emend(text, corpus=each).flags[0] for each in (corpus, False))
        assert aided.probability == pytest.approx(alone.probability, abs=0.01)


GRACE = "χάρις ὑμῖν καὶ εἰρήνη ἀπὸ θ̅υ̅ π̅ρ̅ς̅ ἡμῶν καὶ κ̅υ̅ ι̅υ̅ χ̅υ̅ εὐχαριστῶ τῷ θ̅ω̅ μου πάντοτε"


@pytest.mark.parametrize("other", [GRACE, kalamos.publish(GRACE).reading], ids=["contracted", "in full"])
@pytest.mark.parametrize(("lost", "sign"), [("π̅ρ̅ς̅ ἡμῶν", "[7]"), ("κ̅υ̅ ι̅υ̅ χ̅υ̅", "[6]")])
def test_a_parallel_s_names_are_contracted_for_a_scribe_who_does_so(tmp_path, other, lost, sign):
    corpus, _ = corpus_of(tmp_path, {"other.txt": other})
    best = only(GRACE.replace(lost, sign), corpus=corpus).candidates[0]
    assert (best.text, best.citations[0].exact) == (lost, True)


def test_a_name_is_not_cut_to_fit_at_the_end_of_a_text(tmp_path):
    corpus, _ = corpus_of(tmp_path, {"other.txt": GRACE})
    assert only(GRACE.partition("ι̅υ̅")[0] + "[....]", corpus=corpus).candidates[0].text == "ι̅υ̅ χ̅υ̅"


def test_an_editor_s_correction_is_no_witness_either(tmp_path):
    corpus, _ = corpus_of(tmp_path, {"other.txt": LEASE.replace("Μενεστράτου", "⌈Μενεστράτου⌉")})
    best = only(WHOLE.replace("Μενεστράτου", "[11]"), corpus=corpus).candidates[0]
    assert (best.citations[0].wording, best.citations[0].restored, best.probability < 0.8) == (
        "⟨Μενεστράτου⟩",
        True,
        True,
    )


def test_the_text_is_known_by_its_underdots_and_in_another_format(tmp_path):
    dotted = WHOLE.replace("Μενεστράτου", "Μενεσ̣τ̣ρ̣άτου")
    corpus, _ = corpus_of(tmp_path, {"lease.txt": dotted, "john.txt": JOHN})
    assert kalamos.restore(dotted.splitlines()[2], reconsider=True, corpus=corpus).left_out == ("lease",)
    (path := tmp_path / "john.xml").write_text(kalamos.convert(JOHN[3:], "epidoc").content, encoding="utf-8")
    result = kalamos.parallels(kalamos.read(path), corpus=corpus)
    assert (result.parallels, result.left_out) == ((), ("john",))
