"""The workbench in Chromium, against a real server."""

import re
import shutil
import zipfile

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from serving import Server
from texts import DATE, ISAIAH, JOHN, JOHN_DAMAGED, ROOT

import kalamos

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
EXAMPLES = ROOT / "examples"
LAPTOP, TABLET = {"width": 1280, "height": 800}, {"width": 768, "height": 1024}

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")
PATIENCE = 60_000  # ms, for a busy machine
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as server:
        yield server
    assert len(server.said.splitlines()) == 2, "the server logs nothing after its greeting"


class Editor:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.text, self.notice = page.locator(".leaf .text"), page.locator(".notice")
        page.goto(url)

    def open(self, path):
        self.page.goto(self.url)
        self.page.get_by_label("Open a file").set_input_files(path)

    def paste(self, text):
        self.page.get_by_label("A new text").fill(text)
        self.press("Begin")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def go(self, view):
        self.page.locator(".tabs").get_by_role("link", name=view).click()
        expect(self.page).to_have_title(f"Kalamos: {view.lower()}")

    def saved(self):
        expect(self.page.locator(".saving")).to_have_text("Saved")

    def download(self, button="Download"):
        with self.page.expect_download() as coming:
            self.press(button)
        return coming.value.path()

    def export(self, form=None):
        self.go("Export")
        if form:
            self.page.get_by_role("radio", name=form).check()
            expect(self.page.locator(".formats label:has([checked])")).to_contain_text(form)
        return self.download()

    def check_access(self):
        """No serious fault, and nothing wider than the window, on a laptop or a tablet."""
        expect(self.page.locator(".status.running")).to_have_count(0)
        faults = Axe().run(self.page).response["violations"]
        serious = [each for each in faults if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
        for size in (TABLET, LAPTOP):
            self.page.set_viewport_size(size)
            too_wide = "all => all.filter(each => each.scrollWidth > each.clientWidth).map(each => each.className)"
            assert self.page.locator("html, main, .leaf, .margin").evaluate_all(too_wide) == []


@pytest.fixture
def editor(browser, server):
    faults = []
    with browser.new_context(viewport=LAPTOP) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        yield Editor(page, server.url)
    assert faults == []


def test_restore_from_epidoc_to_epidoc_and_the_report(editor):
    page = editor.page
    editor.open(EXAMPLES / "oxyrhynchus-letter.xml")
    editor.press("Gap 2, open")
    fills = page.get_by_role("radiogroup", name="Fills").locator("label")
    expect(fills.first).to_contain_text("[χαίρειν] καὶ διὰ")
    expect(fills.first.locator(".letter")).to_have_count(7)
    expect(fills.first.locator(".length")).to_contain_text(re.compile(r"line length 2\d\.\d"))
    expect(page.locator(".fit .own")).to_contain_text("φωιχαιρεινκαιδιαπ···οσερρω26")
    editor.press("Veto")
    expect(fills.last).to_contain_text(re.compile("χαίρειν.*vetoed"))
    page.get_by_label("A reading of your own").fill("ὑγιαίνειν")
    editor.press("Rank")
    expect(editor.text).to_contain_text("[ὑγιαίνειν]")
    page.get_by_label("Your reason").fill("The tail of a gamma.")
    editor.press("Accept")
    expect(editor.button("Gap 2, filled with ὑγιαίνειν")).to_be_visible()
    editor.check_access()
    editor.press("Accept 2 likely fills")  # a letter of a name, and παντός
    expect(page.locator(".summary")).to_contain_text("3 of 4 gaps filled")

    written = editor.export().read_text("utf-8")
    assert (
        kalamos.parse(written).source.count("Δ[ι]ονύσιος Σαραπίωνι τῶι ἀδελ-\n2 φῶι [ὑγιαίνειν] καὶ διὰ π[αντ]ὸς") == 1
    )
    assert '<supplied reason="lost" resp="Kalamos" cert="high">αντ</supplied>' in written
    assert '<supplied reason="lost">ὑγιαίνειν</supplied>' in written, "the editor's own reading is not the program's"
    editor.check_access()
    editor.go("Report")
    row = page.get_by_role("row").filter(has_text="the editor’s reading")
    expect(row).to_contain_text(re.compile(r"The tail of a gamma.*Vetoed: χαίρειν >?0\.\d"))
    expect(page.locator(".citation")).to_contain_text(f"Kalamos {kalamos.__version__}, model greek")
    editor.check_access()


def test_length_traces_and_neighbours(editor):
    page = editor.page
    editor.paste("ἔγραψα ὑπὲρ αὐτ[..] μὴ εἰδ[....] γράμματα")
    expect(editor.text).to_contain_text("αὐτ[οῦ]")
    editor.press("Accept")
    expect(page.locator(".apparatus")).to_contain_text(re.compile(r"accepted.*εἰδ\[ότος\]"))
    editor.press("Reopen")
    expect(editor.button("Gap 1, open")).to_be_visible()
    page.get_by_text("Length and ink").click()
    page.get_by_label("These letters").fill("x?ϣ")
    editor.press("Add")
    expect(editor.notice).to_contain_text("not in Greek letters")
    page.get_by_label("These letters").fill("ω")
    editor.press("Add")
    expect(editor.text).to_contain_text("αὐτ[ῶν]")
    editor.press("Accept")
    expect(page.locator(".apparatus")).to_contain_text("εἰδ[ότων]")
    editor.press("Next gap")
    expect(page.get_by_role("heading", name="Gap 2")).to_be_visible()
    page.get_by_label("Letters", exact=True).fill("5")
    editor.press("Try")
    expect(page.locator(".about")).to_contain_text("5 letters (the text has 4 letters)")
    expect(page.locator(".choices label").first.locator(".letter")).to_have_count(5)
    expect(page.locator(".caution").first).to_contain_text("Check the count")
    page.get_by_text("Metre and page").click()
    page.get_by_label("Line length").fill("30")
    editor.press("Set")
    expect(page.locator(".margin")).to_contain_text("and a usual one 30.0")
    editor.check_access()


def test_emend_a_word_document_by_keyboard(editor, tmp_path):
    page = editor.page
    (tmp_path / "john.docx").write_bytes(kalamos.convert(kalamos.read(EXAMPLES / "miscopied.txt"), "docx").content)
    editor.open(tmp_path / "john.docx")
    expect(editor.button("Accept")).to_be_enabled()
    expect(editor.text.locator(".flag[aria-current]")).to_have_text("ἀνθρώπον")
    expect(page.locator(".why")).to_contain_text("what he heard")
    editor.check_access()
    second = page.locator(".worklist .script").nth(1).inner_text().split(" → ")[0]
    page.keyboard.press("a")
    expect(page.get_by_role("heading", name=second)).to_be_visible()
    page.keyboard.press("x")
    expect(page.locator(".worklist")).to_contain_text("dismissed")
    page.keyboard.press("Control+z")
    expect(page.locator(".worklist")).not_to_contain_text("dismissed")
    page.keyboard.press("Control+Shift+z")
    expect(page.locator(".worklist")).to_contain_text("dismissed")
    with zipfile.ZipFile(editor.export()) as package:
        written = package.read("word/document.xml").decode()
    assert re.findall(r"<w:ins .*?<w:t>(.*?)</w:t>", written) == ["ἀνθρώπων"]
    assert "{ἀνθρώπον}⟨ἀνθρώπων⟩" in editor.export("Printed Leiden").read_text("utf-8")


def test_divide_and_turn_a_boundary(editor):
    page = editor.page
    editor.open(ROOT / "src/kalamos/web/static/examples/unspaced.txt")
    page.get_by_label("Accents and breathings").check()
    expect(editor.text).to_contain_text("ἐγένετο δὲ ἐν ταῖς ἡμέραις")
    page.get_by_role("button", name="ἥτις: change to").click()
    expect(page.locator(".choices")).to_contain_text("your choice")
    expect(editor.button("Accept the division")).to_be_enabled()
    chosen = page.locator(".choices .script").first.inner_text()
    editor.check_access()
    editor.go("Export")
    expect(page.locator(".caution")).to_contain_text("until you accept it")
    editor.go("Divide")
    editor.press("Accept the division")
    expect(editor.notice).to_have_text("The division is in the text.")
    assert " " in chosen
    assert f"Δαυὶδ {chosen} καλεῖ-\n" in editor.export().read_text("utf-8")
    editor.go("Report")
    expect(page.get_by_role("row").last).to_contain_text(f"{chosen}ἥτις")
    editor.press("Undo")
    expect(page.locator(".text")).to_contain_text("ΕΓΕΝΕΤΟΔΕ")


def test_annotate_and_correct(editor):
    page = editor.page
    editor.open(EXAMPLES / "john-1.txt")
    page.get_by_role("button", name="ⲓ̈ⲱϩⲁⲛⲛⲏⲥ, NPROP").click()
    expect(page.locator(".tree .entity").first).to_contain_text("person")
    expect(page.locator(".tree .arc").first).to_be_visible()
    expect(page.locator(".word.doubtful").first).to_contain_text("?")
    link = page.locator(".margin").get_by_role("link", name="ⲓⲱϩⲁⲛⲛⲏⲥ")
    expect(link).to_have_attribute("href", re.compile(r"^https://coptic-dictionary\.org/.*=%E2%B2%93"))
    editor.check_access()
    page.get_by_role("button", name="ⲣⲁⲛ, N").click()
    expect(page.get_by_label("Division:")).to_have_value("ⲉ|ⲡⲉϥ|ⲣⲁⲛ")
    page.get_by_label("Division:").fill("ⲉ|ⲡⲉϥ|ⲣⲟⲛ")
    editor.press("Divide")
    expect(editor.notice).to_contain_text("must spell")
    page.get_by_label("Division:").fill("ⲉ ⲡⲉ|ϥ|ⲣⲁⲛ")
    editor.press("Divide")
    page.locator(".group", has_text="ⲣⲁⲛ").get_by_role("button", name="ϥ,").wait_for()
    page.get_by_role("button", name="ⲣⲁⲛ,").click()
    expect(page.get_by_role("heading", name="ⲣⲁⲛ")).to_be_visible()
    page.get_by_role("combobox", name="Tag").select_option("NPROP")
    editor.press("Correct")
    expect(page.locator(".margin .facts")).to_contain_text("NPROP, PROPN")
    page.get_by_label("Depends on").select_option("0")
    editor.press("Attach")
    expect(page.locator(".margin .facts")).to_contain_text("Syntaxroot")
    assert "\tⲣⲁⲛ\tⲣⲁⲛ\tPROPN\tNPROP\t" in editor.export("CoNLL-U").read_text("utf-8")
    assert "_ⲉ_ⲡⲉ|ϥ|ⲣⲁⲛ_" in editor.export("Pipes").read_text("utf-8")


def test_the_palette_a_fault_in_the_text_and_its_mending(editor):
    page = editor.page
    editor.check_access()
    page.get_by_label("A new text").fill("καὶ ὁ λό[... ")
    editor.press("Palette")
    for key in ("Greek", "η", "circumflex", "smooth breathing"):
        editor.press(key)
    page.keyboard.press("Alt+k")
    expect(editor.button("α")).to_be_focused()
    for key in ["ArrowDown", *["ArrowRight"] * 4, "Enter", "Alt+k"]:
        page.keyboard.press(key)
    expect(page.get_by_label("A new text")).to_be_focused()
    expect(page.get_by_label("A new text")).to_have_value("καὶ ὁ λό[... ἦν")
    editor.press("Begin")
    expect(page.locator(".problem")).to_contain_text("never closed")
    editor.check_access()
    page.get_by_label("The text as typed").fill("καὶ ὁ λό[...] ἦν ⲛ̣̄")
    editor.go("Restore")
    expect(editor.text).to_contain_text("λό[γος]")


def test_the_shipped_fonts_have_the_signs_and_keep_dots_and_strokes_clear_of_their_letters(editor):
    page = editor.page
    editor.paste("ⲙ︤ⲛ︦ⲧ︥ⲣ̣̄ⲙ̄ϩ︤ⲛ︥ ⲭ̅ⲥ̅ ⳨ ᾷ̣ θ̅υ̅ ϛ ϡ 𐅵 𐅹 ⸏ ☧ ⟦α⟧ 〚α〛 ⸌α⸍ ⏑ λό[γος]")
    editor.go("Report")
    page.evaluate("document.fonts.ready")
    tools = page.context.new_cdp_session(page)
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    tools.send("CSS.enable")
    node = tools.send("DOM.querySelector", {"nodeId": root, "selector": ".words"})
    assert [font["isCustomFont"] for font in tools.send("CSS.getPlatformFontsForNode", node)["fonts"]] == [True, True]
    extent = """text => {
        const pen = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), {font: '100px "Kalamos Text"'});
        return [pen.measureText(text).actualBoundingBoxAscent, pen.measureText(text).actualBoundingBoxDescent];
    }"""
    for letter in "φψξςᾳ":
        assert page.evaluate(extent, f"{letter}\u0323")[1] > page.evaluate(extent, letter)[1] + 10
    [height] = {page.evaluate(extent, f"{letter}\u0305")[0] for letter in "θυξι"}
    assert height > page.evaluate(extent, "ξ")[0] + 5


def test_an_abbreviation_is_not_the_word_in_full_and_the_cautions_are_shown(editor):
    page = editor.page
    editor.paste("Διονύσιος Σαραπίωνι τῶι ἀδελφῶι πλεῖστα [1-7]. πρὸ μὲν πάντων εὔχομαί σε ὑγι[......]ν")
    editor.press("More fills")
    fills = page.get_by_role("radiogroup", name="Fills").locator("label")
    short = fills.filter(has_text=re.compile(r"\[χ[αίρ]*\([αίρ]*ειν\)\]")).first
    short.click()
    expect(editor.button("Gap 1, open")).to_contain_text("ειν)]")
    editor.press("Veto")
    expect(page.locator(".vetoed")).to_have_count(1)
    expect(editor.button("Gap 1, open")).to_have_text("[χαίρειν]")
    expect(page.locator(".apparatus")).to_contain_text("but with 5 letters ὑγι[αίνει]ν")
    editor.press("Next gap")
    editor.press("Try 5 letters")
    expect(editor.text).to_contain_text("ὑγι[αίνει]ν")
    editor.go("Annotate")
    expect(page.get_by_role("heading", name="Only Coptic is annotated")).to_be_visible()


def test_work_survives_a_reload_a_restart_and_a_project_file(editor, tmp_path):
    page = editor.page
    with Server(tmp_path) as first:
        page.goto(first.url)
        editor.press("Isaiah 37:24")
        editor.press("Accept")
        expect(editor.button("Gap 1, filled with ⲛⲁⲃⲱⲕ")).to_be_visible()
        editor.saved()
        page.reload()
        expect(page.locator(".choice.accepted")).to_be_visible()
    page.get_by_label("Your reason").fill("As in 2 Kings.")
    expect(page.locator(".banner")).to_contain_text("not saved yet")
    with Server(tmp_path, first.port):
        editor.saved()
        page.reload()
        expect(page.get_by_label("Your reason")).to_have_value("As in 2 Kings.")
        editor.go("Export")
        file = editor.download("Save the project file")
    # Another server, which has never seen it.
    editor.open(file)
    expect(editor.button("Gap 1, filled with ⲛⲁⲃⲱⲕ")).to_be_visible()
    editor.press("Undo")
    editor.press("Undo")
    expect(editor.button("Gap 1, open")).to_be_visible()


def test_a_second_window_loses_nothing(editor):
    editor.paste(ISAIAH.format("[.....]"))
    expect(editor.text).to_be_visible()
    other = Editor(editor.page.context.new_page(), editor.page.url)
    other.page.get_by_label("Your reason").fill("There")
    expect(other.button("Undo")).to_be_enabled()
    other.saved()
    editor.page.get_by_label("Your reason").fill("Here")
    editor.press("Keep this one as a copy")
    expect(editor.page.get_by_label("Name of the project")).to_have_value(re.compile("copy"))
    expect(editor.page.get_by_label("Your reason")).to_have_value("Here")
    other.page.reload()
    expect(other.page.get_by_label("Your reason")).to_have_value("There")


def test_a_book_shows_results_as_they_come_and_can_be_cancelled(editor):
    page = editor.page
    editor.open({"name": "book.txt", "mimeType": "text/plain", "buffer": f"{JOHN_DAMAGED}\n{DATE}\n".encode() * 1000})
    expect(page.locator(".apparatus .entry").nth(11)).to_contain_text("λ[όγος ἦν π]ρὸς")
    status = page.locator(".status", has_text="Restoring the other gaps")
    expect(status.get_by_role("progressbar")).to_have_attribute("max", "991")
    editor.press("Accept")
    expect(page.locator(".summary")).to_contain_text("1 of 1,000 gaps filled")
    status.get_by_role("button", name="Cancel").click()
    expect(editor.button("Go on")).to_be_visible()
    editor.press("Previous gap")
    expect(editor.button("Gap 1000, open")).to_contain_text("όγος ἦν π")


def test_the_corpus_is_filled_searched_cited_and_emptied(editor):
    page, name = editor.page, "<img src=x> Hunt"
    copies = {"Codex": JOHN, name: JOHN.replace("λόγος ἦν πρὸς", "λ[όγος ἦν π]ρὸς"), "broken": "καὶ [.. ὁ λόγος"}
    page.get_by_role("link", name="Corpus and parallels").click()
    expect(page.get_by_role("heading", name="Your corpus is empty")).to_be_visible()
    files = [{"name": f"{key}.txt", "mimeType": "text/plain", "buffer": text.encode()} for key, text in copies.items()]
    page.get_by_label("Add files").set_input_files(files)
    expect(editor.notice).to_have_text("2 texts added")
    expect(page.locator(".caution")).to_contain_text(re.compile("broken.txt.*never closed"))
    page.get_by_label("A passage").fill("καὶ ὁ λόγος ἦν πρὸς τὸν θεὸν καὶ θεὸς ἐστὶν ὁ λόγος οὗτος ἦν ἐν ἀρχῇ")
    editor.press("Search")
    expect(page.locator(".parallel", has_text="Codex, line 1").locator(".variant")).to_contain_text("ἐστὶν")
    expect(page.locator(".parallel", has_text=name)).to_contain_text("Its editor restored")
    editor.check_access()

    page.goto(editor.url)
    editor.paste(JOHN.replace("ὁ λόγος ἦν πρὸς", "ὁ λό[.....] πρὸς").replace("οὗτος", "οὕτως"))
    citations = page.get_by_role("list", name="Parallels").get_by_role("listitem")
    expect(citations.filter(has_text="Codex").locator("mark")).to_have_text("γος ἦν")
    expect(citations.filter(has_text="only restored by its editor")).to_contain_text(name)
    expect(page.locator(".apparatus")).to_contain_text("cf. Codex, 1")
    editor.check_access()
    editor.press("Accept")
    expect(editor.button("Reopen")).to_be_visible()
    editor.go("Emend")
    expect(citations.filter(has_text="Codex").locator("mark")).to_have_text("οὗτος")
    editor.press("Accept")
    expect(editor.button("Reopen")).to_be_visible()
    editor.go("Report")
    expect(page.get_by_role("row").filter(has_text="Codex, line 1")).to_have_count(2)
    expect(page.locator(".citation")).to_contain_text("with the editor’s corpus 2-")
    assert page.locator("img").count() == 0
    editor.go("Export")
    assert "Codex.txt" not in editor.download("Save the project file").read_text("utf-8")

    editor.go("Parallels")
    editor.press("Add this text")
    expect(page.locator(".shelf li")).to_have_count(3)
    expect(page.get_by_role("heading", name="2 parallels")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    for left in (2, 1, 0):
        page.locator(".shelf button").first.click()
        expect(page.locator(".shelf li")).to_have_count(left)
    editor.go("Restore")
    expect(page.locator(".choices:not(.stale)")).to_be_visible()
    expect(citations).to_have_count(0)


def test_markup_stays_text(editor):
    page, markup = editor.page, "<img src=x onerror=alert(1)>"
    escaped = markup.replace("<", "&lt;")
    text = f'<ab><lb n="1"/>καὶ ὁ λό<gap reason="lost" quantity="3"/> ἦν {escaped}</ab>'
    editor.open({"name": f"{markup}.xml", "mimeType": "text/xml", "buffer": text.encode()})
    expect(editor.text).to_contain_text(markup)
    page.get_by_label("Your reason").fill(markup)
    for view in ("Export", "Report"):
        editor.go(view)
        expect(page.locator("main")).to_contain_text("img src=x")
        assert page.locator("img").count() == 0


def test_the_manual_of_the_api_works_offline(editor):
    editor.page.goto(f"{editor.url}/docs")
    editor.press("Send to /v1/rank")
    expect(editor.page.locator("pre:visible")).to_contain_text('"verdict": "favoured"')
    editor.press("Send to /api")
    expect(editor.page.locator("pre:visible").last).to_contain_text("ⲁ|ϥ|ⲃⲱⲕ")
    editor.check_access()
