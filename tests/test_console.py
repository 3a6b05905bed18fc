"""The console's core and server, with a real memory and a real browser."""

import queue
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import numpy as np
import pytest

from elija_body.face.timeline import Motion
from elija_console.core import Console, ConsoleSettings
from elija_console.server import ConsoleServer
from elija_core.lesson import Cue, Gesture, Signal, Stage, State, TurnKind, object_id_of
from elija_core.memory import Action, Association, Change, Turn, Word
from elija_core.motor import MotorPattern
from elija_core.sound import Sound
from elija_memory.core import MemorySettings, SqliteMemory
from elija_synth.core import MaedaSynthesiser, SynthSettings

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)

WORDS = ("cup", "Bäll", "<img src=x onerror=alert(1)>", "teddy bear")
CUP, BALL, MARKUP, BEAR = map(object_id_of, WORDS)
GIF = b"GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"
JSON = {"Content-Type": "application/json"}


class Elija:
    """The other end of the console. It knows the word for a cup."""

    def __init__(self, folder):
        self.gestures, self.holds, self.said = (queue.SimpleQueue() for _ in range(3))
        self.gesture, self.hold, self.say = self.gestures.put, self.holds.put, self.said.put
        self.memory = SqliteMemory(MemorySettings(path=str(folder / "memory.sqlite")))
        hers = Sound(np.full(8000, 0.1, np.float32), 16_000)
        self.memory.commit(
            Change(
                tuple(Action(n, "V", MotorPattern.of([n], 1), (), 0, True) for n in (0, 1)),
                (
                    Turn(0, TurnKind.BABBLE, 0, "", hers, Signal.NONE, 1),
                    Turn(1, TurnKind.ASK, -1, CUP, hers, Signal.SHOW, 1),
                ),
                (Association(0, 0, 0, 0, 0),),
                (Word(CUP, 1, 1, True),),
            )
        )
        (folder / "ba\N{COMBINING DIAERESIS}ll.GIF").write_bytes(GIF)
        settings = ConsoleSettings(words=WORDS, pictures=str(folder), objects=str(folder / "seen"))
        self.console = Console(settings, lesson=self, memory=self.memory)

    def cue(self, *fields):
        self.do(lambda: self.console.on_cue(Cue(*fields)))

    def do(self, job):
        return self.server.do(job).result()

    def next(self):
        return self.gestures.get(timeout=30)


@pytest.fixture
def elija(tmp_path):
    elija = Elija(tmp_path)
    with closing(elija.memory), ThreadPoolExecutor(1) as thread:
        elija.server = ConsoleServer(elija.console, thread.submit)
        with closing(elija.server):
            yield elija


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, elija):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith(elija.server.url) or faults.append(r.url))
    page.goto(elija.server.url)
    expect(page.locator("#words li")).to_have_count(len(WORDS))
    yield page
    page.close()
    assert not faults


def press(page, key, button):
    expect(page.get_by_role("button", name=button)).to_be_enabled()
    page.keyboard.press(key)


def test_a_word_is_taught_from_the_keyboard(elija, page):
    elija.cue(2, TurnKind.ASK, "", 1)
    expect(page.locator("#word")).to_have_text("Bäll")
    expect(page.locator("#picture")).to_have_js_property("naturalWidth", 1)
    press(page, " ", "Speak")
    assert elija.next() == Gesture(2, Signal.SHOW, BALL)
    expect(page.locator("#prompt")).to_have_text("Say the word now.")
    keys = {"3": "Try 3", "r": "Reject", "A": "Accept", "s": "Skip", "g": "Say again"}
    signals = [Signal.CHOOSE, Signal.REJECT, Signal.ACCEPT, Signal.SKIP, Signal.AGAIN]
    for (key, button), signal in zip(keys.items(), signals, strict=True):
        elija.cue(3, TurnKind.TRY, BALL, 2, 3, 0)
        expect(page.get_by_role("button", name="Try 4")).to_be_disabled()
        press(page, key, button)
        assert elija.next() == Gesture(3, signal, BALL, 2 * (signal == Signal.CHOOSE))
        expect(page.get_by_role("button", name=button)).to_be_disabled()
    elija.cue(4, TurnKind.ASK, BALL, 2)
    assert elija.next() == Gesture(4, Signal.SHOW, BALL)
    press(page, "u", "Undo")
    assert elija.next().signal == Signal.UNDO


def test_words_are_skipped_and_picked_and_stay_text(elija, page):
    elija.do(lambda: elija.console.on_state(State(Stage.LEARN_WORDS, "words", 0, 0)))
    elija.cue(2, TurnKind.ASK, "", 1)
    press(page, "s", "Skip")
    expect(page.locator("#count")).to_have_text("2 of 4")
    expect(page.locator("#word")).to_have_text(WORDS[2])
    assert page.locator("img").count() == 1
    page.get_by_role("button", name="teddy bear").click()
    expect(page.locator("#word")).to_have_text("teddy bear")
    press(page, "f", "Finish")
    assert elija.next().signal == Signal.FINISH


def test_elija_babbles_only_while_she_is_there(elija, page):
    elija.do(lambda: elija.console.on_state(State(Stage.BABBLE, "sounds", 3, 12)))
    assert elija.holds.get(timeout=30)
    expect(page.locator("#count")).to_have_text("3 of 12")
    for button, held in (("Start", False), ("Pause", True), ("Go on", False)):
        press(page, "p", button)
        assert bool(elija.holds.get(timeout=30)) == held
    elija.server.tell("level", -20)
    elija.do(lambda: elija.console.on_hold("intake", "the microphone sends mp3"))
    expect(page.locator("#level")).to_have_js_property("value", -20)
    expect(page.get_by_role("alert")).to_have_text("The microphone sends mp3")
    page.close()
    assert elija.holds.get(timeout=30)


def test_the_lexicon_plays_both_voices_while_the_lesson_waits(elija, page):
    press(page, "l", "Lexicon")
    assert elija.holds.get(timeout=30)
    page.locator("#known-words").get_by_role("button", name="Elija").click()
    assert elija.said.get(timeout=30).targets.tolist() == [[1]]
    with page.expect_response("**/heard/0") as answer:
        page.locator("#known-sounds").get_by_role("button", name="You").click()
    assert answer.value.ok
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Pause")).to_be_enabled()


def test_the_face_and_tract_show_the_frame_that_is_sounding(elija, page):
    synth = MaedaSynthesiser(SynthSettings())
    space = synth.motor_space()
    targets = np.tile(space.rest, (2, 1))
    targets[:, space.names.index("lip_height")] = -1, 0.7
    pattern = MotorPattern.of(targets, 0.3)
    trajectory, outlines = synth.render([pattern])[0].trajectory, synth.outlines(pattern)
    motion = Motion(0, 100, space.names, trajectory, outlines.reshape(len(outlines), -1))
    start_s, heights, tongues = round(time.time()), [], set()
    page.clock.set_fixed_time(start_s)
    elija.server.tell_motion(motion, start_s * 10**9)
    for frame in (12, 55):
        page.clock.set_fixed_time(start_s + frame / 100)
        expect(page.locator("#face")).to_have_attribute("data-frame", str(frame))
        heights.append(page.locator("#mouth").evaluate("mouth => mouth.getBBox().height"))
        tongues.add(page.locator("#tongue").get_attribute("d"))
    assert heights[0] < 1 and heights[1] > 10 and len(tongues) == 2


@pytest.mark.parametrize("size", [(1280, 720), (360, 740)])
def test_the_keys_are_in_view_on_any_screen(elija, page, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    elija.cue(3, TurnKind.TRY, MARKUP, 2, 4, 0)
    expect(page.get_by_role("button", name="Accept")).to_be_enabled()
    expect(page.get_by_role("button", name="Finish")).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]


@pytest.mark.parametrize(
    ("method", "path", "headers", "body", "status"),
    [
        ("GET", "/heard/1", {}, None, 200),
        ("GET", "/", {"Host": "localhost:9"}, None, 200),
        ("GET", "/", {"Host": "localhost.example.org"}, None, 403),
        ("GET", "/heard/1", {"Sec-Fetch-Site": "same-site"}, None, 403),
        ("GET", "/events", {"Origin": "null"}, None, 403),
        ("POST", "/command", {**JSON, "Origin": "http://127.0.0.1:9"}, '{"name":"pause"}', 403),
        ("POST", "/command", {"Content-Type": "text/plain"}, '{"name":"pause"}', 415),
        ("POST", "/command", JSON, "[1]", 400),
        ("POST", "/command", JSON, '{"name":"accept"}', 409),
        ("GET", "/picture/../memory.sqlite", {}, None, 404),
        ("GET", "/heard/99", {}, None, 409),
    ],
)
def test_only_its_own_page_is_answered(elija, method, path, headers, body, status):
    assert elija.server.server_address[0] == "127.0.0.1"
    with closing(HTTPConnection(*elija.server.server_address)) as connection:
        connection.request(method, path, body, headers)
        assert connection.getresponse().status == status
    assert elija.holds.empty() and elija.gestures.empty()


def test_a_key_meant_for_an_earlier_try_is_refused(elija):
    elija.cue(3, TurnKind.TRY, BALL, 2, 1, 0)
    moment = elija.console.view()["moment"]
    elija.cue(4, TurnKind.TRY, BALL, 2, 1, 0)
    with pytest.raises(ValueError, match="not possible now"):
        elija.console.command("accept", moment)


def test_a_known_object_is_shown_once_and_a_new_one_waits_for_her(elija, tmp_path):
    console = elija.console
    elija.cue(2, TurnKind.ASK, "", 1)
    console.on_object("Cup")
    assert elija.next() == Gesture(2, Signal.SHOW, CUP)
    elija.cue(2, TurnKind.NAME, CUP, 1)
    elija.cue(2, TurnKind.ASK, "", 1)
    console.on_object("zebra")
    assert elija.gestures.empty() and console.view()["word"]["text"] == "zebra"
    console.command("speak")
    assert elija.next() == Gesture(2, Signal.SHOW, object_id_of("zebra"))
    assert (tmp_path / "seen").read_text() == "zebra\n"


def test_a_long_silence_pauses_and_keeps_the_word(elija):
    console = elija.console
    elija.cue(2, TurnKind.ASK, "", 1)
    console.command("pick", value=BEAR)
    console.waited_too_long(100, False)
    console.command("speak")
    assert [console.waited_too_long(now_s, False) for now_s in (103, 107)] == [False, True]
    console.on_silence()
    console.command("resume")
    elija.cue(2, TurnKind.ASK, "", 1)
    assert console.view()["word"]["id"] == BEAR
