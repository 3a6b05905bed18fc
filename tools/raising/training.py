"""From the corpus to acoustic models: one for Elija's own front end, one for the borrowed ear."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from scipy.linalg import eigh
from tqdm import tqdm

from elija_core.acoustics import NUCLEUS, STATES, AcousticModel, Position
from elija_core.sound import Floats
from elija_perception.borrowed import Wav2Vec2
from elija_perception.units.decoding import emission_costs
from elija_perception.units.network import features
from elija_perception.units.speakers import speech_weights, utterance_statistics
from tools.raising.corpus import Corpus, Example
from tools.raising.network import Network, Shape
from tools.raising.optimiser import Muon
from tools.raising.rooms import Channel, Room

_FIRST = Shape(first=range(-3, 5), width=96, dilations=(1, 1))
_OWN = Shape(first=range(-3, 5), width=160, dilations=(1, 1, 2, 2, 3, 1, 2, 1))
_BORROWED = Shape(first=(0,), width=128, dilations=(1, 2))
_BATCH = 48
_LEARNING_RATE, _WEIGHT_DECAY, _DROPOUT = 4e-3, 0.08, 0.05
_REALIGNED_AT = (0.15, 0.35, 0.6)
"""Shares of the training."""
_NEURAL_SHARE = {"kokoro": 3.0}
"""How much more often an answer is drawn, by how its caregiver's name starts."""
_ANSWERS_OF_EVIDENCE = 20.0
"""What all the raising counts for in a unit's strength, so that a caregiver's verdicts move it."""
_STRENGTH_EXAMPLES = 3000
"""How many examples the strengths are measured from."""
_NAT = 8.0
"""In the decoder's costs."""
_BORROWED_ANSWERS = 2600
_VOICE_AXES, _SESSIONS, _UTTERANCES = 16, 4, 10


def first_model(corpus: Corpus, steps: int) -> AcousticModel:
    """Of the first caregiver alone. It reads few frames, so each sound must go to its own unit."""
    rng = np.random.default_rng(0)
    network = _viterbi_trained(corpus, _FIRST, corpus.plain_example, steps, rng)
    return _model(network, corpus, "default", map(corpus.plain_example, corpus.states))


def own_model(corpus: Corpus, steps: int) -> AcousticModel:
    """Three quarters of the steps are in ordinary rooms, and the rest in harsh ones."""
    rng = np.random.default_rng(0)
    corpus.change_rooms(harsh=False)
    example = partial(corpus.example, rng=rng)
    network = _viterbi_trained(corpus, _OWN, example, steps - steps // 4, rng)
    return _hardened(network, corpus, steps // 4, rng)


def _viterbi_trained(
    corpus: Corpus,
    shape: Shape,
    example: Callable[[int], Example],
    steps: int,
    rng: np.random.Generator,
) -> Network:
    """Train from a flat start, and align the corpus again at each of `_REALIGNED_AT`."""
    corpus.flat_start()
    shares = _shares(corpus)

    def batch() -> list[Example]:
        return [example(at) for at in rng.choice(len(shares), _BATCH, p=shares)]

    network = _untrained(shape, corpus, [each for _ in range(20) for each in batch()])
    for step in _training(network, batch, steps):
        if step in [round(share * steps) for share in _REALIGNED_AT]:
            corpus.realign(*network.exported())
            shares = _shares(corpus)
    return network


def _hardened(
    network: Network, corpus: Corpus, steps: int, rng: np.random.Generator
) -> AcousticModel:
    corpus.change_rooms(harsh=True)
    shares = _shares(corpus)

    def drawn(count: int = _BATCH) -> list[Example]:
        return [corpus.example(at, rng) for at in rng.choice(len(shares), count, p=shares)]

    for _ in _training(network, drawn, steps, _LEARNING_RATE / 3):
        pass
    model = _model(network, corpus, "default", drawn(_STRENGTH_EXAMPLES))
    return _with_voices(model, _sessions(corpus, rng))


def borrowed_model(corpus: Corpus, steps: int) -> AcousticModel:
    """The corpus has been aligned by Elija's own model."""
    rng, shares = np.random.default_rng(0), _shares(corpus)
    chosen = rng.choice(len(shares), min(_BORROWED_ANSWERS, len(shares)), False, shares)
    hear = Wav2Vec2().fine
    examples = [corpus.example_through(at, hear, rng) for at in tqdm(chosen, "borrowed ear")]
    network = _untrained(_BORROWED, corpus, examples[:600])

    def batch() -> list[Example]:
        return [examples[at] for at in rng.integers(len(examples), size=_BATCH)]

    for _ in _training(network, batch, steps):
        pass
    by_name: dict[str, list[Floats]] = {}
    for at, (observations, _) in zip(chosen, examples, strict=True):
        by_name.setdefault(corpus.replies[at].caregiver, []).append(observations)
    sessions = [each[:_UTTERANCES] for name, each in by_name.items() if name and len(each) > 1]
    return _with_voices(_model(network, corpus, "wav2vec2", examples), sessions)


def _shares(corpus: Corpus) -> Floats:
    names = (reply.caregiver for reply in corpus.replies)
    weights = [
        next((w for start, w in _NEURAL_SHARE.items() if name.startswith(start)), 1)
        * (at in corpus.states)
        for at, name in enumerate(names)
    ]
    return np.asarray(np.divide(weights, sum(weights)))


def _untrained(shape: Shape, corpus: Corpus, sample: Sequence[Example]) -> Network:
    torch.manual_seed(0)
    observations = np.concatenate([each for each, _ in sample])
    mean = observations.mean(axis=0)
    return Network(shape, mean, (observations - mean).std(), 1 + STATES * len(corpus.shapes))


def _training(
    network: Network,
    batch: Callable[[], list[Example]],
    steps: int,
    highest_rate: float = _LEARNING_RATE,
) -> Iterator[int]:
    """Gives each step's number once it is taken."""
    hidden = {id(each): each for each in network.hidden_weights()}
    muon = Muon(list(hidden.values()), _WEIGHT_DECAY)
    rest = [each for each in network.parameters() if id(each) not in hidden]
    adam = torch.optim.Adam(rest, betas=(0.9, 0.98), fused=True)
    counts, mean_loss = np.full(len(network.means), 100.0), 0.0
    for step in (bar := tqdm(range(steps), "training")):
        examples = batch()
        states = np.concatenate([each for _, each in examples])
        counts = 0.999 * counts + np.bincount(states, minlength=len(counts))
        log_priors = torch.from_numpy(np.log(counts / counts.sum(), dtype=np.float32))
        loss = network.loss(examples, log_priors, _DROPOUT)
        network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        rate = highest_rate * min((step + 1) / 60, 1, 1.4 * (1 - step / steps))
        adam.param_groups[0]["lr"] = rate
        adam.step()
        muon.step(rate)
        mean_loss += (loss.item() - mean_loss) / min(step + 1, 100)
        bar.set_postfix(loss=mean_loss, refresh=False)
        yield step


def _model(
    network: Network, corpus: Corpus, front_end: str, examples: Iterable[Example]
) -> AcousticModel:
    """The network hears a unit's context, so its HMM is the same in every position."""
    layers, means = network.exported()
    hmms = [
        (unit, position, 1 + STATES * rank)
        for rank, (unit, shape) in enumerate(corpus.shapes.items())
        for position in Position
        if (position >= Position.FIRST_NUCLEUS) == (shape == NUCLEUS)
    ]
    units, positions, firsts = np.array(hmms, np.int32).T
    states = (firsts[:, None] + np.arange(STATES)).ravel()
    none = np.zeros(len(units), np.float32)
    model = AcousticModel(front_end, layers, means[0], units, positions, means[states], none, none)
    confirmed = _ANSWERS_OF_EVIDENCE * _strengths(model, examples)
    return replace(model, confirmed=confirmed, refuted=_ANSWERS_OF_EVIDENCE - confirmed)


def _strengths(model: AcousticModel, examples: Iterable[Example]) -> Floats:
    """(hmms,): the mean over its unit's frames of exp(-(own cost - least cost) / 8) (our own)."""
    _, firsts, ranks = np.unique(model.units, return_index=True, return_inverse=True)
    sums, counts = np.ones((2, len(firsts)))
    for observations, own in examples:
        each = features(model.layers, observations)
        unit, state = np.divmod(own[own > 0] - 1, STATES)
        frames = np.flatnonzero(own)
        costs = emission_costs(each, model.means, model.silence)[frames, :, state][:, firsts]
        excess = costs[np.arange(len(unit)), unit] - costs.min(axis=1, initial=np.inf)
        np.add.at(sums, unit, np.exp(-excess / _NAT))
        np.add.at(counts, unit, 1)
    return np.asarray((sums / counts)[ranks], np.float32)


def _sessions(corpus: Corpus, rng: np.random.Generator) -> list[list[Floats]]:
    """Some single words of each caregiver, in each of a few rooms."""
    single: dict[str, list[int]] = {}
    for at, reply in enumerate(corpus.replies):
        if reply.caregiver and len(reply.babbles) == 1:
            single.setdefault(reply.caregiver, []).append(at)
    return [
        [corpus.example_in(at, room, channel, rng)[0] for at in rng.permutation(own)[:_UTTERANCES]]
        for own in single.values()
        for room, channel in ((Room.any(rng), Channel.any(rng)) for _ in range(_SESSIONS))
    ]


def _with_voices(model: AcousticModel, sessions: Sequence[Sequence[Floats]]) -> AcousticModel:
    """The model with the mean observation, and an LDA whose classes are recording sessions.

    A session is one voice in one room. The axes are the leading v of B v = k W v, for the
    covariances Between and Within sessions of `utterance_statistics`.
    """
    heard = [[(x, features(model.layers, x)) for x in session] for session in sessions]
    mean = np.mean(
        [speech_weights(z, model.silence) @ x for each in heard for x, z in each], axis=0
    )
    rows = [
        np.array([utterance_statistics(x, z, model.silence) for x, z in each]) for each in heard
    ]
    centres = np.array([each.mean(axis=0) for each in rows])
    within = np.cov(np.concatenate([each - each.mean(axis=0) for each in rows]).T)
    within += 0.05 * np.diag(within.diagonal())
    variances, axes = eigh(np.cov(centres.T), within)
    axes, variances = axes[:, -_VOICE_AXES:], variances[-_VOICE_AXES:]
    voiceprints = np.vstack([axes, -centres.mean(axis=0) @ axes])
    return replace(
        model,
        usual=mean,
        voiceprints=voiceprints.astype(np.float32),
        voice_variances=variances.astype(np.float32),
    )
