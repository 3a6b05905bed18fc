"""report.html in a real browser."""

import shutil

import pytest

from elija.runs.folders import Folder
from elija.runs.outputs import refresh_report
from elija_evaluation.verdicts import Evaluation, Verdict

playwright = pytest.importorskip("playwright.sync_api")

PLAYED = "document.getElementById('speaker').currentTime > 0"
HEARD_AS = {"moo": "<b>me", "eye": "<b>me", "../x": "bee"}


def judged(folder):
    """Give the folder a judge's verdicts."""
    words = folder.read_recipe().words
    verdicts = [
        Verdict(word=word, heard=HEARD_AS.get(word, word), rank=1 + (word in HEARD_AS), lead=0)
        for word in words
    ]
    evaluation = Evaluation(
        model="a model",
        verdicts=verdicts,
        words=len(words),
        candidates=len(words),
        language="en",
        quick=False,
        fingerprint=folder.fingerprint(),
    )
    folder.evaluation.write_text(evaluation.model_dump_json())
    refresh_report(folder)
    return folder


@pytest.fixture(scope="module")
def page(learnt, tmp_path_factory):
    """The report alone in a folder. It may neither fetch anything nor log an error."""
    scratch = tmp_path_factory.mktemp("report")
    report = shutil.copy(judged(Folder(shutil.copytree(learnt, scratch / "run"))).report, scratch)
    faults = []
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.goto(f"file://{report}")
        yield page
        browser.close()
    assert not faults


def test_each_word_stays_text_and_has_both_voices(page, learnt):
    words = Folder(learnt).read_recipe().words
    assert page.locator(".card h3").all_text_contents() == words
    assert page.locator("b").count() == 0
    seconds = page.evaluate("""() => Promise.all([...document.querySelectorAll('.play')].map(
        (button) => new Promise((done) => {
            const audio = new Audio(button.dataset.sound);
            audio.onloadedmetadata = audio.onerror = () => done(audio.duration); })))""")
    assert len(seconds) == 2 * len(words) and all(0.1 < each < 3 for each in seconds)


@pytest.mark.parametrize("control", [".play.caregiver", ".play.elija", ".vowel", ".chip"])
def test_a_click_plays_a_sound(page, control):
    page.reload()
    page.locator(control).last.click()
    page.wait_for_function(f"() => {PLAYED}")


def test_the_blind_test_counts_right_answers(page):
    page.select_option("#difficulty", "Infinity")
    page.click("#start")
    for round_ in range(7):
        playing = page.evaluate("""() => [...document.querySelectorAll('.card')].find((card) =>
            card.querySelector('.elija').dataset.sound === document.getElementById('speaker').src
        ).dataset.word""")
        choices = page.locator("#choices button").all_inner_texts()
        assert len(choices) == 7 and not page.inner_text("#outcome")
        page.locator("#choices button").nth((choices.index(playing) + (round_ < 2)) % 7).click()
    assert page.inner_text("#outcome") == "You understood 5 of 7. Guessing would get 1."


def test_the_confusions_are_grouped_by_what_was_heard(page):
    rows = page.locator("#confusions tbody tr").all_inner_texts()
    assert [row.split() for row in rows] == [
        ["<b>me", "moo", "2", "eye", "2"],
        ["bee", "../x", "2"],
    ]


def test_words_can_be_found_and_filtered(page):
    page.fill("#search", "Mama")
    assert page.locator(".card:visible h3").all_text_contents() == ["ma-ma"]
    page.fill("#search", "")
    page.select_option("#filter", "understood")
    assert page.inner_text("#shown") == "4 of 7"


@pytest.mark.parametrize("width", [320, 1280])
def test_nothing_overflows_the_screen(page, width):
    page.set_viewport_size({"width": width, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_verdicts_on_other_clips_are_left_out(copied):
    folder = judged(Folder(copied))
    assert 'id="confusions"' in folder.report.read_text()
    shutil.copy(folder.clip("bee"), folder.clip("moo"))
    refresh_report(folder)
    assert 'id="confusions"' not in folder.report.read_text()
