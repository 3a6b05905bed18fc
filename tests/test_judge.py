"""The judge against the plain computation, on a small Whisper with random weights."""

import json

import numpy as np
import pytest

from elija.cli import main
from elija_core.audio_files import write_sound
from elija_core.sound import Sound
from elija_evaluation.clips import possible_spellings, prepared
from elija_evaluation.transcripts import Reader

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from elija_evaluation import judge as judge_module  # noqa: E402
from elija_evaluation.judge import Judge  # noqa: E402
from elija_evaluation.second_opinion import CtcJudge  # noqa: E402

WORDS = ["cat", "cap", "ca", "all gone", "TV", "Bär", "<|en|>"]
SPECIAL = [
    f"<|{name}|>"
    for name in ("endoftext", "startoftranscript", "en", "de", "transcribe", "notimestamps")
]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    from tokenizers import Tokenizer, models, pre_tokenizers

    folder = tmp_path_factory.mktemp("whisper")
    letters = {letter: i for i, letter in enumerate(sorted(pre_tokenizers.ByteLevel.alphabet()))}
    tokenizer = Tokenizer(models.BPE(letters, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.add_special_tokens(SPECIAL)
    transformers.WhisperTokenizer(vocab=tokenizer.get_vocab(), merges=[]).save_pretrained(folder)
    transformers.WhisperFeatureExtractor().save_pretrained(folder)
    torch.manual_seed(0)
    size = {"layers": 2, "attention_heads": 2, "ffn_dim": 64}
    config = transformers.WhisperConfig(
        vocab_size=262,
        d_model=128,
        init_std=0.1,
        **{f"{half}_{key}": n for half in ("encoder", "decoder") for key, n in size.items()},
        **dict.fromkeys(["pad_token_id", "bos_token_id", "eos_token_id"], 256),
        decoder_start_token_id=257,
        begin_suppress_tokens=None,
    )
    transformers.WhisperForConditionalGeneration(config).save_pretrained(folder)
    return str(folder)


def chirp(hz=300, seconds=0.5, rate_hz=24_000):
    time = np.arange(int(seconds * rate_hz)) / rate_hz
    return Sound((0.1 * np.sin(2 * np.pi * hz * time * (1 + 3 * time))).astype("f"), rate_hz)


@torch.inference_mode()
def plain_scores(name, words, language, sound):
    """One pass of the library's own model for each spelling, and every logit kept."""
    whisper = transformers.WhisperForConditionalGeneration.from_pretrained(name)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    extract = transformers.WhisperFeatureExtractor.from_pretrained(name)
    ids = tokenizer.convert_tokens_to_ids
    prompt = ids(["<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"])

    def likelihood(heard, spelling):
        text = tokenizer.encode(" " + spelling, add_special_tokens=False, split_special_tokens=True)
        logits = whisper(encoder_outputs=heard, decoder_input_ids=torch.tensor([prompt + text]))
        steps = logits.logits[0, 3:].log_softmax(1)
        ending = steps[-1, ids([".", "!", "?", "<|endoftext|>"])].logsumexp(0)
        return float(steps[range(len(text)), text].sum() + ending)

    def likelihoods(clip):
        mel = extract(clip, sampling_rate=16_000, return_tensors="pt").input_features
        heard = whisper.model.encoder(mel)
        forms = [{word, word[0].upper() + word[1:]} for word in words]
        return np.array([np.logaddexp.reduce([likelihood(heard, s) for s in f]) for f in forms])

    return likelihoods(prepared(sound)) - 0.5 * likelihoods(np.zeros(16_000, "f"))


@pytest.mark.parametrize("language", ["en", "de"])
def test_one_trie_pass_gives_the_plain_scores(model, language, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    monkeypatch.setattr(judge_module, "_WORDS_A_TRIE", 4)
    judge = Judge(WORDS, language, model=model)
    expected = plain_scores(model, judge.spellings, language, chirp())
    np.testing.assert_allclose(judge.scores(chirp()), expected, atol=2e-3)


def test_a_close_call_in_bfloat16_is_settled_in_float32(model, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True})
    judge = Judge(WORDS, model=model)
    expected = plain_scores(model, judge.spellings, "en", chirp())
    assert 2e-3 < abs(judge.scores(chirp()) - expected).max() < 0.25
    monkeypatch.setattr(judge_module, "_CLOSE_CALL", 1000)
    np.testing.assert_allclose(judge.scores(chirp()), expected, atol=2e-3)


def test_quick_mode_tracks_the_judge_and_ranks_every_candidate(model, monkeypatch):
    exact = Judge(WORDS, model=model).scores(chirp())
    quick = Judge(WORDS, quick=True, model=model)
    np.testing.assert_allclose(quick.scores(chirp()), exact, atol=0.5)
    monkeypatch.setattr(judge_module, "_QUICK_SHORTLIST", 3)
    assert sorted(word for word, _ in quick.rank(chirp())) == sorted(WORDS)


@pytest.mark.parametrize("capabilities", [{}, {"avx512_bf16": True}])
def test_what_it_writes_down_is_the_models_own_greedy_decoding(model, monkeypatch, capabilities):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    whisper = transformers.WhisperForConditionalGeneration.from_pretrained(model)
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    extract = transformers.WhisperFeatureExtractor.from_pretrained(model)
    judge = Judge(WORDS, "en-gb", model=model)
    for sound in (chirp(200), chirp(900, 1)):
        mel = extract(prepared(sound), sampling_rate=16_000, return_tensors="pt").input_features
        tokens = tokenizer.convert_tokens_to_ids([SPECIAL[at] for at in (1, 2, 4, 5)])
        while len(tokens) < 4 + 12 and tokens[-1] != 256:
            logits = whisper(mel, decoder_input_ids=torch.tensor([tokens])).logits
            tokens.append(int(logits[0, -1].argmax()))
        scores, transcript = judge.listen(sound)
        assert transcript == tokenizer.decode(tokens[4:], skip_special_tokens=True).strip() != ""
        np.testing.assert_array_equal(scores, judge.scores(sound))


@pytest.mark.parametrize(
    ("language", "word", "right", "wrong"),
    [
        ("en", "eight", ["Ate.", "8", "EIGHT!"], ["eighty", "", "..."]),
        ("en", "all gone", ["All gone.", "all-gone"], ["Gone."]),
        ("en-gb", "saw", ["Sore."], ["Sow."]),
        ("fr", "verre", ["Vert."], ["Vers toi."]),
    ],
)
def test_a_transcript_counts_if_it_has_the_words_phonemes(language, word, right, wrong):
    alike = Reader(language).sound_alike(right + wrong, [word] * len(right + wrong))
    assert alike == [True] * len(right) + [False] * len(wrong)


def test_a_clip_is_made_uniform():
    clip = prepared(chirp())
    assert (len(clip), abs(clip[:4000]).max(), abs(clip).max()) == (12_000, 0, pytest.approx(0.5))
    assert not prepared(Sound(np.zeros(100, "f"), 16_000)).any()
    with pytest.raises(ValueError, match="over the limit"):
        prepared(chirp(seconds=29))


@pytest.mark.parametrize(
    ("entry", "spellings"),
    [
        ("cat", ["cat"]),
        ("Fin--ger", ["Fin--ger", "Finger"]),
        ("aie!", ["aie"]),
        ("au (re)voir", ["au revoir"]),
        ("can (object)", ["can"]),
        ("CAT", ["CAT", "cat"]),
    ],
)
def test_possible_spellings(entry, spellings):
    assert possible_spellings(entry) == spellings


def test_evaluate_judges_any_folder_and_saves_only_exact_verdicts(model, tmp_path, capsys):
    (tmp_path / "words").mkdir()
    for word in ("ca", "Cap"):
        write_sound(tmp_path / "words" / f"{word}.wav", chirp())
    (tmp_path / "words/Cap.wav").rename(tmp_path / "words/Cap.WAV")
    (tmp_path / "words/._ca.wav").write_text("what macOS leaves on a shared disk")
    (tmp_path / "list.txt").write_text("cat\ncap\nca\n")
    command = ["evaluate", str(tmp_path), "--words", str(tmp_path / "list.txt"), "--model", model]
    assert main([*command, "--quick"]) == 0
    assert "not a listening test with people" in capsys.readouterr().out
    assert not (tmp_path / "evaluation.json").exists()

    assert main([*command, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result == json.loads((tmp_path / "evaluation.json").read_text())
    winner = ["cat", "cap", "ca"][plain_scores(model, ["cat", "cap", "ca"], "en", chirp()).argmax()]
    heard = {verdict["word"]: verdict["heard"].lower() for verdict in result["verdicts"]}
    assert heard == {"ca": winner, "Cap": winner}
    assert (result["understood"], result["words"], result["candidates"]) == (winner != "cat", 2, 3)
    assert result["written"] == 0 and all(each["transcript"] for each in result["verdicts"])

    (tmp_path / "list.txt").write_text("cat\ncap\n")
    assert main(command) == 1
    assert capsys.readouterr().err == "elija: 'ca' is not among the candidates\n"


def test_the_second_opinion_is_the_models_own_ctc_loss(tmp_path):
    letters = ["<pad>", "<s>", "</s>", "<unk>", "|", *"ACEGLNOPT"]
    (tmp_path / "vocab.json").write_text(json.dumps({x: i for i, x in enumerate(letters)}))
    tokenizer = transformers.Wav2Vec2CTCTokenizer(tmp_path / "vocab.json")
    extract = transformers.Wav2Vec2FeatureExtractor()
    config = transformers.Wav2Vec2Config(
        vocab_size=len(letters),
        hidden_size=48,
        num_hidden_layers=1,
        intermediate_size=16,
        conv_dim=[8] * 7,
    )
    network = transformers.Wav2Vec2ForCTC(config).eval()
    for part in (tokenizer, extract, network):
        part.save_pretrained(tmp_path)
    clip = extract(np.pad(prepared(chirp()), (0, 4000)), sampling_rate=16_000, return_tensors="pt")
    expected = [
        -network(clip.input_values, labels=torch.tensor([[*map(letters.index, text)]])).loss.item()
        for text in ("CAT|", "ALL|GONE|")
    ]
    scores = CtcJudge(["cat", "all gone"], str(tmp_path)).scores(chirp())
    np.testing.assert_allclose(scores, expected, rtol=1e-4)
