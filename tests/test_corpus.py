"""The store of the editor's texts, and `parallels`."""

import json
import random
import sqlite3
import subprocess
import sys
import time

import pytest
from texts import DATE, JOHN, ROOT, SAHIDIC

import kalamos
from kalamos.text.alphabet import GREEK

LEASE = """1 ἐμίσθωσεν Σαραπίων Ἀπολλωνίου ἀπ’ Ὀξυρύγχων πόλεως
2 Πανεχώτῃ Θοώνιος εἰς ἔτη τέσσαρα τὰς ὑπαρχούσας αὐτῷ
3 περὶ κώμην Σενέπτα ἐκ τοῦ Μενεστράτου κλήρου ἀρούρας ἑπτά,
4 ὥστε σπεῖραι κατ’ ἔτος [κριθῇ καὶ] ξυλαμῆσαι χόρτῳ εἰς κοπήν
"""
ASKED = "περὶ κώμην Σενέπτα ἐκ τοῦ Μενεστράτου κλήρου ἀρούρας"


def epidoc(text, header=""):
    body = f'<body><div type="edition"><ab>{text}</ab></div></body>'
    return f"<TEI><teiHeader>{header}</teiHeader><text>{body}</text></TEI>"


def origin(place, first, last):
    return f'<origin><origPlace>{place}</origPlace><origDate notBefore="{first}" notAfter="{last}"/></origin>'


def corpus_of(folder, files):
    for name, content in files.items():
        (path := folder / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    corpus = kalamos.Corpus(folder / "corpus.sqlite")
    return corpus, corpus.add(folder / "texts")


def names(result):
    return [each.source.name for each in result.parallels]


def run(*arguments, home):
    program = f"import os; os.environ['KALAMOS_HOME'] = {str(home)!r}; from kalamos.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", program, *map(str, arguments)], capture_output=True)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


@pytest.mark.parametrize("form", ["leiden", "leiden+", "epidoc", "beta", "docx"])
def test_a_text_in_any_format_is_cited_by_its_line(tmp_path, form):
    name = {"epidoc": "lease.xml", "docx": "lease.docx"}.get(form, "lease.txt")
    corpus, added = corpus_of(tmp_path, {name: kalamos.convert(LEASE, form).content, "john.txt": JOHN})
    assert (added.new, added.failed) == (2, ())
    [found] = kalamos.parallels(ASKED, corpus=corpus).parallels
    assert (found.source.name, found.place, found.wording, found.restored) == ("lease", "line 3", ASKED, False)
    assert (found.start, found.end, found.shared) == (0, len(ASKED), len(ASKED.replace(" ", "")))


@pytest.mark.parametrize(("form", "suffix"), [("conllu", "conllu"), ("sgml", "tt"), ("pipes", "pipes")])
def test_annotated_coptic_is_cited_by_its_sentence(tmp_path, form, suffix):
    written = kalamos.export(kalamos.annotate(SAHIDIC, sentences="lines"), form)
    corpus, _ = corpus_of(tmp_path, {f"john.{suffix}": written})
    asked = " ".join(SAHIDIC.splitlines()[1].split()[:5])
    [found] = kalamos.parallels(asked, corpus=corpus).parallels
    assert found.wording == asked
    assert found.place.startswith("sentence ")


def test_faults_of_annotation_and_stray_brackets_do_not_keep_a_text_out(tmp_path):
    sentences = [line.split() for line in SAHIDIC.replace("ⲁⲩⲱ", "ⲁ]ⲩⲱ", 1).splitlines()]
    rows = [
        [f"{n}\t{word}\t_\t_\t_\t_\t99\tdep\t_\tEntity=(x\n" for n, word in enumerate(each, 1)] for each in sentences
    ]
    corpus, _ = corpus_of(tmp_path, {"john.conllu": "\n".join(map("".join, rows))})
    for number, words in enumerate(sentences[1:], 2):
        [found] = kalamos.parallels(" ".join(words[:3]), corpus=corpus).parallels
        assert (found.place, found.wording) == (f"sentence {number}", " ".join(words[:3]))


@pytest.mark.parametrize(
    ("asked", "relations"),
    [
        ("ΠΕΡΙΚΩΜΗΝΣΕΝΕΠΤΑΕΚΤΟΥΜΕΝΕΣΤΡΑΤΟΥΚΛΗΡΟΥ", {"same"}),
        ("περὶ κόμιν Σενέπτα ἐγ τοῦ Μαινεστράτου κλείρου", {"same", "variant"}),
        ("περὶ κώμην Σε[.....] ἐκ τοῦ Μενεστρ[- - -]ρούρας ἑπτά", {"same", "lost"}),
        ("περὶκώμην Σεν έπτα ἐκτοῦ Μενεστράτου", {"same"}),
    ],
)
def test_a_parallel_is_found_across_gaps_spelling_and_division(tmp_path, asked, relations):
    corpus, _ = corpus_of(tmp_path, {"lease.txt": LEASE, "john.txt": JOHN, "date.txt": DATE})
    [found] = kalamos.parallels(asked, corpus=corpus).parallels
    assert {each.relation for each in found.alignment} == relations
    assert " ".join(each.parallel for each in found.alignment) == found.wording
    assert found.wording.startswith("περὶ κώμην Σενέπτα ἐκ τοῦ Μενεστράτου")


def test_any_stretch_of_a_long_text_is_found_in_its_place(tmp_path):
    rng = random.Random(0)
    lines = ["".join(rng.choices(GREEK.alphabet[:5] + "κλμνπρστ", k=40)) for _ in range(120)]
    corpus, _ = corpus_of(tmp_path, {"long.txt": "\n".join(lines)})
    for _ in range(25):
        start = rng.randrange(4700)
        asked = "".join(lines)[start : start + rng.randint(20, 90)]
        found = kalamos.parallels(asked, corpus=corpus, top=1).parallels[0]
        assert found.shared == len(asked)
        assert found.place in (f"line {start // 40 + 1}", f"line {start // 40}")


def test_what_an_editor_restored_is_shown_as_such(tmp_path):
    corpus, _ = corpus_of(tmp_path, {"lease.txt": LEASE})
    [found] = kalamos.parallels("σπεῖραι κατ’ ἔτος κριθῇ καὶ ξυλαμῆσαι", corpus=corpus).parallels
    assert (found.restored, found.wording) == (True, "σπεῖραι κατ’ ἔτος [κριθῇ καὶ] ξυλαμῆσαι")


def test_dates_and_places_filter(tmp_path):
    files = {
        "early.xml": epidoc(f"{ASKED} δύο", origin("Tebtynis (Arsinoites)", "-0150", "-0101")),
        "late.xml": epidoc(f"{ASKED} τρεῖς", origin("Oxyrhynchos", "0301", "0400")),
        "DDB_EpiDoc_XML/bgu/linked.xml": epidoc(f"{ASKED} πέντε", '<idno type="HGV">8875</idno>'),
        "HGV_meta_EpiDoc/HGV9/8875.xml": '<TEI><origPlace>Arsinoites</origPlace><origDate when="0159-11-10"/></TEI>',
        "undated.txt": f"{ASKED} ἕξ",
    }
    corpus, added = corpus_of(tmp_path, files)
    assert (added.new, added.empty) == (4, 1)

    def found(**only):
        return set(names(kalamos.parallels(ASKED, corpus=corpus, **only)))

    assert found() == {"early", "late", "linked", "undated"}
    assert found(before=-120) == {"early"}
    assert found(after=0, before=301) == {"linked", "late"}
    assert found(place="arsinoit") == {"early", "linked"}
    assert found(place="%") == found(place="Oxy", before=300) == set()
    with pytest.raises(kalamos.InputError, match="years"):
        found(after=200, before=0)


def test_adding_again_is_safe_and_a_bad_file_stops_no_other(tmp_path):
    files = {"a.txt": "λό[γος]] [", "b.txt": LEASE, "c.txt": "λόγος".encode("utf-16"), "notes.txt": "Check this."}
    corpus, added = corpus_of(tmp_path, files | {"d.txt": JOHN, "photo.jpg": b"\xff\xd8"})
    assert (added.new, added.empty) == (2, 1)
    assert [(each.file[-5:], each.error[:6]) for each in added.failed] == [("a.txt", "line 1"), ("c.txt", "line 1")]
    revision = corpus.revision
    assert (corpus.add(tmp_path / "texts").unchanged, corpus.revision) == (2, revision)

    _, again = corpus_of(tmp_path, {"b.txt": DATE})
    assert (again.changed, again.unchanged, len(corpus.texts())) == (1, 1, 2)
    assert corpus.revision != revision
    assert names(kalamos.parallels(ASKED, corpus=corpus)) == []
    assert names(kalamos.parallels(DATE[6:], corpus=corpus)) == ["b"]


def test_removing(tmp_path):
    corpus, _ = corpus_of(tmp_path, {"x/lease.txt": LEASE, "xy/lease.txt": LEASE, "john.txt": JOHN})
    corpus.add_text("pasted.txt", DATE)
    for wrong, message in ((["lease"], "2 texts"), (["john", "luke"], "no text"), ([""], "no text")):
        with pytest.raises(kalamos.InputError, match=message):
            corpus.remove(*wrong)
    assert [each.name for each in corpus.remove(tmp_path / "texts/x", "pasted")] == ["lease", "pasted"]
    assert [each.source.file for each in kalamos.parallels(ASKED, corpus=corpus).parallels] == [
        str(tmp_path / "texts/xy/lease.txt")
    ]
    corpus.remove(tmp_path / "texts")
    assert (corpus.texts(), corpus.revision) == ([], None)
    assert (tmp_path / "texts/john.txt").exists()


def test_a_kill_in_mid_write_loses_nothing(tmp_path):
    corpus, _ = corpus_of(tmp_path, {"lease.txt": LEASE})
    (tmp_path / "more").mkdir()
    for number in range(12):
        (tmp_path / f"more/{number}.txt").write_text(f"{JOHN} {'α' * number}", encoding="utf-8")
    program = f"""
import pathlib, time, kalamos, kalamos.retrieval.store
kalamos.retrieval.store.Writer.BATCH = 5
def progress(done, total):
    if done == 8:
        pathlib.Path("stuck").touch()
        time.sleep(60)
kalamos.Corpus({str(corpus.path)!r}).add("more", progress=progress)
"""
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path) as adding:
        while not (tmp_path / "stuck").exists() and adding.poll() is None:
            time.sleep(0.05)
        assert names(kalamos.parallels(ASKED, corpus=corpus)) == ["lease"]
        adding.kill()
    assert len(corpus.texts()) == 1 + 5
    assert corpus.add(tmp_path / "more").new == 7
    assert len(kalamos.parallels(JOHN[:60], corpus=corpus, top=20).parallels) == 12


def test_only_a_corpus_of_a_known_format_is_opened(tmp_path):
    corpus, _ = corpus_of(tmp_path, {"lease.txt": LEASE})
    for name, change in (("corpus.sqlite", "PRAGMA user_version = 2"), ("other.sqlite", "CREATE TABLE mine (a)")):
        connection = sqlite3.connect(tmp_path / name)
        connection.execute(change)
        connection.close()
    with pytest.raises(kalamos.InputError, match="Upgrade"):
        corpus.texts()
    with pytest.raises(kalamos.InputError, match="not a corpus"):
        kalamos.Corpus(tmp_path / "other.sqlite").add_text("john", JOHN)
    with pytest.raises(kalamos.InputError, match="Cannot use the corpus"):
        kalamos.restore("λό[...] ἦν", corpus=tmp_path / "texts/lease.txt")
    with pytest.raises(kalamos.InputError, match="no corpus"):
        kalamos.restore("λό[...] ἦν", corpus=tmp_path / "missing.sqlite")


def test_the_commands(tmp_path):
    (tmp_path / "lease.txt").write_text(LEASE, encoding="utf-8")
    assert "corpus add" in run("parallels", "--text", ASKED, home=tmp_path / "home")[2]
    assert not (tmp_path / "home").exists()
    added = run(
        "corpus", "add", tmp_path / "lease.txt", tmp_path / "none.txt", ROOT / "examples", home=tmp_path / "home"
    )
    assert added[0] == 2
    assert "none.txt" in added[2]
    listed = json.loads(run("corpus", "list", "--format", "json", home=tmp_path / "home")[1])
    assert "lease" in [each["source"]["name"] for each in listed["texts"]]
    assert "1. lease, line 3" in run("parallels", "--text", ASKED, home=tmp_path / "home")[1]
    restored = run("restore", "--text", ASKED.replace("Μενεστράτου", "[...........]"), home=tmp_path / "home")[1]
    assert "lease, line 3: " in restored
    assert "«Μενεστράτου»" in restored
    assert run("corpus", "remove", "lease", home=tmp_path / "home")[0] == 0
    assert "lease" not in run("corpus", "list", home=tmp_path / "home")[1]
