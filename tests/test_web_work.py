"""The editor's decisions, as the server writes them in and carries them along."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from serving import Project, Server, fill
from texts import ISAIAH, JOHN_DAMAGED, ROOT, SAHIDIC

import kalamos
from kalamos.annotation.annotate import PASSAGE
from kalamos.web.page.shift import Shift

LETTER = (ROOT / "examples/oxyrhynchus-letter.txt").read_text("utf-8")
MISCOPIED = "καὶ ἡ ζωὴ ἦν τὸ φ[..] τῶν ἀνθρόπων"
FORMATS = ["leiden", "leiden+", "epidoc", "scriptorium", "beta", "docx"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as server:
        yield server


@pytest.fixture
def client(server):
    return server.client


@pytest.mark.parametrize("form", FORMATS)
def test_a_gap_is_restored_as_the_library_restores_the_exported_text(client, form):
    project = Project(client, kalamos.convert(LETTER, form).content, gaps={"1": fill("ι"), "2": fill("χαίρειν")})
    [gap] = project.gaps(3)
    [expected] = kalamos.restore(project.exported("leiden"), gaps=[1]).gaps
    assert (gap["number"], gap["candidates"][0]["text"]) == (3, "αντ")
    assert gap["candidates"][0]["probability"] == pytest.approx(expected.candidates[0].probability, abs=0.01)
    assert project.gaps(2)[0]["candidates"][0]["text"] == "χαίρειν"


def test_a_filled_edge_stays_a_gap_and_moves_no_other(client):
    project = Project(client, "1 Καίσαρος Νέρουα Τρα[\n2 ]αστοῦ Γερμα[..]κοῦ", gaps={"1": fill("ιανοῦ", rest="after")})
    assert [(gap["number"], gap["candidates"][0]["letters"]) for gap in project.gaps(2, 3)] == [(2, "σεβ"), (3, "νι")]


def test_a_measured_edge_is_written_and_published_as_the_library_does_it(client):
    text = "1 Αὐτοκράτορος Καίσαρος Νέρουα Τρα[\n2 Σεβαστοῦ Γερ[..]νικοῦ"
    project = Project(client, text, page={"line_length": 34})
    [gap] = project.gaps(1)
    result = kalamos.restore(text, gaps=[1], line_length=34)
    best = gap["candidates"][0]
    project.work["gaps"] = {"1": {"fill": best["fill"] | {"probability": best["probability"]}}}
    assert project.exported("leiden") == kalamos.write(text, result, threshold=0) == text.replace("[\n", "[ιανοῦ]\n")
    assert best["fill"]["printed"] == "[ιανοῦ]"
    project.work["gaps"]["2"] = fill("μα", own=True)
    edition = project.ask("publish", to="text", editor="Hunt")["text"]
    assert "Τρα[ιανοῦ] Kalamos (0." in edition
    assert "Γερ[μα]νικοῦ Hunt" in edition


def test_a_length_and_traces_that_are_tried_count_as_if_they_were_typed(client):
    tried = {"length": {"kind": "exact", "least": 4}, "traces": [{"position": 1, "letters": "ⲛ", "exclude": True}]}
    project = Project(client, ISAIAH.format("[.....]"), gaps={"1": tried | {"length": None}})
    assert len(project.gaps(1)[0]["candidates"][0]["letters"]) == 5
    project.work["gaps"]["1"] = tried
    [expected] = kalamos.restore(ISAIAH.format("[(!ⲛ)...]")).gaps
    found = [(each["text"], each["probability"]) for each in project.gaps(1)[0]["candidates"]]
    assert found == [(each.text, each.probability) for each in expected.candidates]


@pytest.mark.parametrize("form", FORMATS)
def test_decisions_are_marked_in_epidoc_whatever_was_opened(client, form):
    project = Project(client, kalamos.convert(MISCOPIED, form).content, gaps={"1": fill("ῶς")})
    flag = project.ask("emend")["flags"][0]
    assert project.ask("layout")["source"][flag["start"] : flag["end"]] == "ἀνθρόπων"
    project.work["flags"] = {flag["start"]: flag | {"text": "ἀνθρώπων", "probability": 0.9}}
    written = project.exported("epidoc")
    assert '<supplied reason="lost" resp="Kalamos" cert="high">ῶς</supplied>' in written
    assert '<choice><reg resp="Kalamos" cert="high">ἀνθρώπων</reg><orig>ἀνθρόπων</orig></choice>' in written


def test_decisions_keep_their_places_when_the_text_is_edited(client):
    project = Project(client, LETTER, gaps={"1": fill("ι"), "2": fill("χαίρειν"), "3": fill("αντ") | {"note": "sure"}})
    dropped = project.edit(LETTER.replace("1 Δ[.]", "1 [..] Δ[.]").replace("[ca. 7]", "[ca. 17]"))
    assert dropped == 1
    assert project.work["gaps"]["4"]["note"] == "sure"
    assert "1 [..] Δ[ι]ονύσιος Σαραπίωνι τῶι ἀδελ-\n  φῶι [ca. 17] καὶ διὰ π[αντ]ὸς" in project.exported("leiden")


@given(st.text("αβ \n", max_size=30), st.text("αβ \n", max_size=30), st.integers(0, 30), st.integers(1, 5))
def test_a_span_is_carried_only_to_the_same_letters(old, new, start, size):
    shift = Shift.between(old, new)
    if start + size <= len(old) and (span := shift.span(start, start + size)):
        assert new[slice(*span)] == old[start : start + size]
    at, skip = shift.anchor(min(start, len(new)))
    assert skip >= 0
    assert shift.before(at) + skip == min(start, len(new))


@pytest.mark.parametrize("form", ["leiden", "epidoc"])
def test_each_doubt_of_a_division_can_be_overruled_and_accepted(client, form):
    text = "ΕΙΣΠΟΛΙΝΔΑΥΙΔΗΤΙΣΚΑΛΕΙΤΑΙΒΗΘΛΕΕΜΔΙΑΤΟΕΙΝΑΙΑΥΤΟΝΕΞΟΙ[...]ΚΑΙΠΑΤΡΙΑΣΔΑΥΙΔΟΥΚΕΤΙΜΗΔΕΕΙΣΗΤΙΑΥΤΗ[..]"
    project = Project(client, kalamos.convert(text, form).content, gaps={"1": fill("ΚΟΥ"), "2": {"note": "faded"}})
    options = {"marks": True, "punctuation": True}
    first = project.ask("divide", **options)
    assert first["text"] == kalamos.divide(project.exported(form), **options).text
    assert {each["kind"] for each in first["doubts"]} == {"division", "marks", "punctuation"}
    for doubt in {each["kind"]: each for each in first["doubts"]}.values():
        project.work["choices"] = {"one": doubt}
        again = project.ask("divide", **options)
        [turned] = [each for each in again["doubts"] if (each["kind"], each["at"]) == (doubt["kind"], doubt["at"])]
        assert again["text"] != first["text"]
        assert turned["probability"] == pytest.approx(1 - doubt["probability"])
    project.work = project.ask("accept-division", project=project.key, **options)["work"]
    assert project.ask("layout")["source"].split() == again["text"].split()
    assert project.work["gaps"]["1"]["note"] == "faded"


def test_a_corrected_group_stays_corrected_when_a_gap_before_it_is_filled(client):
    project = Project(client, "ϯ[ca. 5] ⲉϩⲣⲁⲓ ⲛⲑⲉ ⲁϥⲃⲱⲕ")
    group = project.sentences()[-1]["groups"][-1]
    project.work["groups"] = {"@": group | {"words": [{"original": "ⲁϥ"}, {"original": "ⲃⲱⲕ", "pos": "N"}]}}
    project.work["gaps"] = {"1": fill("ⲛⲁⲃⲱⲕ ⲟⲛ")}
    words = project.sentences()[-1]["groups"][-1]["words"]
    assert ([word["original"] for word in words], words[1]["pos"]) == (["ⲁϥ", "ⲃⲱⲕ"], "N")
    project.work["groups"]["@"]["at"] -= 1
    assert project.ask("annotate")["unused"] == ["@"]


def test_a_link_is_taken_only_if_it_leaves_a_tree(client):
    project = Project(client, "ⲁϥⲃⲱⲕ ⲉⲧⲡⲟⲗⲓⲥ")
    group = project.sentences()[0]["groups"][1]

    def linked(distance, head, relation):
        link = {"distance": distance, "head": head, "relation": relation}
        words = [{"original": "ⲉ"}, {"original": "ⲧ"}, {"original": "ⲡⲟⲗⲓⲥ", "link": link}]
        project.work["groups"] = {"@": group | {"words": words}}
        words = [word for each in project.sentences()[0]["groups"] for word in each["words"]]
        return [(words[at]["head"], words[at]["relation"]) for at in (2, 5)], project.ask("annotate")["unused"]

    assert linked(-4, "ϥ", "nmod") == ([(0, "root"), (2, "nmod")], [])
    assert linked(0, "ⲡⲟⲗⲓⲥ", "root") == ([(6, "parataxis"), (0, "root")], [])
    assert linked(-1, "ⲧ", "nmod") == linked(-4, "ⲁ", "nmod") == ([(0, "root"), (3, "obl")], ["@"])


@pytest.mark.parametrize("form", ["conllu", "sgml", "pipes"])
def test_an_annotated_file_opens_and_can_be_divided_anew(client, form):
    project = Project(client, kalamos.export(kalamos.annotate("ⲁϥⲃⲱⲕ ⲉⲧⲡⲟⲗⲓⲥ"), form))
    assert project.ask("layout")["form"] == "annotated"
    group = project.sentences()[0]["groups"][0]
    project.work["groups"] = {"@": group | {"words": [{"original": "ⲁϥ"}, {"original": "ⲃⲱⲕ"}]}}
    assert project.ask("export-analysis", to="pipes", title="")["text"] == "ⲁϥ|ⲃⲱⲕ_ⲉ|ⲧ|ⲡⲟⲗⲓⲥ\n"
    heads = [word["head"] for group in project.sentences()[0]["groups"] for word in group["words"]]
    assert heads[1:] == [0, 5, 5, 2]


def test_a_long_text_is_shown_before_it_is_done(client):
    events = Project(client, SAHIDIC * (PASSAGE // len(SAHIDIC) + 20)).events("annotate")
    early, final = ([s for each in events for s in each.get(name, [])] for name in ("early", "sentences"))
    assert 0 < len(early) < len(final)
    assert early[:-1] == final[: len(early) - 1]
    events = Project(client, "εναρχηηνολογοσκαιολογοσηνπροστονθεον\n" * 340).events("divide")
    [opening] = [each["opening"] for each in events if "opening" in each]
    assert opening["text"].startswith("εν αρχη ην")
    assert len(opening["rows"]) < len(events[-1]["result"]["rows"]) == 340


def test_a_project_file_opens_again_unless_it_is_newer_or_its_text_is_changed(client):
    project = Project(client, JOHN_DAMAGED, gaps={"1": fill("όγος ἦν π") | {"note": "as in John"}})
    file = client.post("/page/projects/file", json=project.record).text
    assert json.loads(file)["kalamos_project"] == 1
    assert Project(client, file).work["gaps"]["1"]["note"] == "as in John"
    for changed, cause in [(file.replace(": 1,", ": 2,", 1), "Upgrade"), (file.replace("Ἐν", "Ἐ"), "damaged")]:
        assert cause in client.post("/page/projects", content=changed).json()["error"]


def test_a_stale_window_cannot_save_over_newer_work_and_a_deleted_text_is_gone(server, client):
    project = Project(client, "ⲁⲛⲟⲕ ⲡⲉ ⲡⲙⲩⲥⲧⲏⲣⲓⲟⲛ")
    statuses = [client.put(f"/page/projects/{project.key}?revision=0", json=project.record).status_code for _ in "12"]
    assert statuses == [200, 409]
    stored = server.home / "workbench.sqlite"
    assert "ⲡⲙⲩⲥⲧⲏⲣⲓⲟⲛ".encode() in stored.read_bytes()
    client.delete(f"/page/projects/{project.key}")
    assert "ⲡⲙⲩⲥⲧⲏⲣⲓⲟⲛ".encode() not in stored.read_bytes()
