"""The blind judge: Whisper hears one clip, picks its word from the list, and writes it down.

It picks by

score(word) = log P(word | clip) - 0.5 log P(word | a second of silence)

P sums over the listed and the capitalised spelling, each after a space and before any of ".",
"!", "?" and the end of the text. The second term offsets the model's liking for common words.
It writes by greedy decoding, with no list.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor
from transformers import AutoTokenizer, GenerationConfig, WhisperFeatureExtractor, WhisperModel

from elija_core.sound import Floats, Sound
from elija_evaluation.clips import RATE_HZ, possible_spellings, prepared
from elija_evaluation.trie import Trie
from elija_evaluation.verdicts import JUDGE
from elija_evaluation.whisper import Hearing, Whisper

_CLOSE_CALL = 0.25
"""A lead, in nats, of over three times the most that bfloat16 has been seen to move one."""
_MOST_TOKENS = 12
"""In a transcript."""
_QUICK_STRIDE = 14
_QUICK_SHORTLIST = 40
_WORDS_A_TRIE = 256


class Judge:
    """Scores clips against ``candidates``. ``model`` is a name on the model hub, or a folder.

    Where the processor has bfloat16, a clip is scored in that, and a close call again in float32,
    so the winner is float32's. ``quick`` is for tuning, never for reported figures: it thins out
    Whisper's padding, and reads in full only the candidates whose first token is promising.
    """

    def __init__(
        self,
        candidates: Sequence[str],
        language: str = "en",
        *,
        quick: bool = False,
        model: str = JUDGE,
    ) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(model)
        self._features = WhisperFeatureExtractor.from_pretrained(model)
        self._weights = WhisperModel.from_pretrained(model, dtype=torch.float32).state_dict()
        self._quick = quick
        language = language.partition("-")[0]
        special = ["startoftranscript", language, "transcribe", "notimestamps"]
        vocabulary = self._tokenizer.get_vocab()
        if f"<|{language}|>" not in vocabulary:
            raise ValueError(f"{model} does not know the language {language!r}")
        self._prompt = [vocabulary[f"<|{name}|>"] for name in special]
        self._endings = torch.tensor([vocabulary[end] for end in (".", "!", "?", "<|endoftext|>")])
        generation = GenerationConfig.from_pretrained(model)
        self._suppressed = list(generation.suppress_tokens or ())
        self._suppressed_first = [*self._suppressed, *(generation.begin_suppress_tokens or ())]
        self._has_bfloat16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        self._fast = Whisper(self._weights, torch.bfloat16 if self._has_bfloat16 else torch.float32)
        self._precise = Whisper(self._weights, torch.float32)

        options = [possible_spellings(entry) for entry in candidates]
        every = sorted({spelling for spellings in options for spelling in spellings})
        silence = self._hear(self._fast, np.zeros(RATE_HZ, np.float32))
        prior = dict(
            zip(every, self._likelihoods(self._fast, silence, every).tolist(), strict=True)
        )
        self.spellings = [max(spellings, key=prior.__getitem__) for spellings in options]
        """Each candidate's ordinary spelling: the one that the model finds likeliest unheard."""
        self._offsets = 0.5 * torch.tensor([prior[spelling] for spelling in self.spellings])
        self.candidates = list(candidates)

    def rank(self, sound: Sound) -> list[tuple[str, float]]:
        """Every candidate with its score, best first."""
        scores = zip(self.candidates, self.scores(sound).tolist(), strict=True)
        return sorted(scores, key=lambda pair: -pair[1])

    def scores(self, sound: Sound) -> Floats:
        """Each candidate's score, in nats."""
        clip = prepared(sound)
        return self._scores(clip, self._hear(self._fast, clip))

    def listen(self, sound: Sound) -> tuple[Floats, str]:
        """Each candidate's score in nats, and what the judge writes down with no list."""
        clip = prepared(sound)
        hearing = self._hear(self._fast, clip)
        transcript, least_lead = self._transcript(self._fast, hearing)
        if self._has_bfloat16 and least_lead < _CLOSE_CALL and not self._quick:
            transcript, _ = self._transcript(self._precise, self._hear(self._precise, clip))
        return self._scores(clip, hearing), transcript

    def _transcript(self, whisper: Whisper, hearing: Hearing) -> tuple[str, float]:
        """The greedy decoding, and the least by which one of its tokens led the next best."""
        tokens: list[int] = []
        least_lead = np.inf
        while len(tokens) < _MOST_TOKENS and self._endings[-1] not in tokens[-1:]:
            logits = whisper.logits(whisper.read(hearing, Trie(self._prompt, [tokens]))[-1])
            logits[self._suppressed if tokens else self._suppressed_first] = -torch.inf
            (best, second), (token, _) = (each.tolist() for each in logits.topk(2))
            tokens.append(token)
            least_lead = min(least_lead, best - second)
        return str(self._tokenizer.decode(tokens, skip_special_tokens=True)).strip(), least_lead

    def _scores(self, clip: Floats, hearing: Hearing) -> Floats:
        if self._quick:
            return self._shortlisted(hearing).numpy()
        scores = self._likelihoods(self._fast, hearing, self.spellings) - self._offsets
        close = (scores > scores.max() - _CLOSE_CALL).nonzero()[:, 0]
        if self._has_bfloat16 and len(close) > 1:
            words = [self.spellings[index] for index in close]
            heard = self._likelihoods(self._precise, self._hear(self._precise, clip), words)
            unheard = self._likelihoods(self._precise, self._precise_silence, words)
            scores[close] = heard - 0.5 * unheard
        return scores.numpy()

    @cached_property
    def _precise_silence(self) -> Hearing:
        return self._hear(self._precise, np.zeros(RATE_HZ, np.float32))

    @cached_property
    def _first_tokens(self) -> Tensor:
        return torch.tensor([[form[0] for form in self._forms(word)] for word in self.spellings])

    def _shortlisted(self, hearing: Hearing) -> Tensor:
        """Scores for the most promising candidates; the rest follow in order of promise."""
        state = self._fast.read(hearing, Trie(self._prompt, [[]]))[-1]
        promise = (self._fast.embeddings(self._first_tokens) @ state).logsumexp(1) - self._offsets
        best = promise.argsort(descending=True)[:_QUICK_SHORTLIST]
        words = [self.spellings[index] for index in best]
        read = self._likelihoods(self._fast, hearing, words) - self._offsets[best]
        scores = promise - promise[best].min() + read.min()
        scores[best] = read
        return scores

    def _hear(self, whisper: Whisper, clip: Floats) -> Hearing:
        length = (len(clip) + RATE_HZ * 3 // 4) // 320 * 320
        features = self._features(clip, sampling_rate=RATE_HZ, max_length=length)
        mel = torch.as_tensor(features.input_features[0])
        return whisper.hear(mel, _QUICK_STRIDE if self._quick else 1)

    def _forms(self, word: str) -> list[list[int]]:
        forms = (word, word[0].upper() + word[1:])
        return [
            self._tokenizer.encode(f" {form}", add_special_tokens=False, split_special_tokens=True)
            for form in forms
        ]

    def _likelihoods(self, whisper: Whisper, hearing: Hearing, words: Sequence[str]) -> Tensor:
        """log P of each word, from one pass of the decoder for each few hundred."""
        results = []
        for start in range(0, len(words), _WORDS_A_TRIE):
            batch = words[start : start + _WORDS_A_TRIE]
            trie = Trie(self._prompt, [form for word in batch for form in self._forms(word)])
            states = whisper.read(hearing, trie)
            ending = (states @ whisper.embeddings(self._endings).T).logsumexp(1)
            total = whisper.normaliser(states, near=ending)
            steps = (states[trie.parents] * whisper.embeddings(trie.tokens)).sum(1)
            steps -= total[trie.parents]
            forms = trie.members @ steps[len(self._prompt) :] + (ending - total)[trie.ends]
            listed, capital = forms.view(-1, 2).T
            same = trie.ends[0::2] == trie.ends[1::2]
            results.append(torch.where(same, listed, listed.logaddexp(capital)))
        return torch.cat(results)
