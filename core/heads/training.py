"""Fitting heads on frozen features, and scoring every photo with heads that never saw it."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from shortlist.core.heads.discriminant import Discriminant, Settings
from shortlist.core.heads.folds import assign_folds
from shortlist.core.heads.linear import Heads, LinearHeads
from shortlist.core.heads.whitening import product
from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.rejection.familiarity import Strangers, Trials, closeness_of, familiarity
from shortlist.core.scores.validation import softmax
from shortlist.core.taxonomy.taxonomy import Taxonomy
from shortlist.core.taxonomy.top_down import TopDownHeads, chained

MEMBERS = 5
FOLDS = 5
PARTS_OF_A_LAYER = 3
"""Of a backbone that is read at several depths. The class token is the first."""
_SHRINKAGES = (0.5, 0.1, 0.85)
_LEAD_WEIGHTS = (0.0, 0.5, 1.0)
_ENOUGH_TO_CHOOSE = 600
_ENOUGH_TO_SCALE = 2000
_UNTESTED_SCALE = 3.0
_LARGEST_SCALE = 1000


@dataclass(frozen=True, eq=False)
class Trained:
    heads: Heads
    """Fitted on every photo."""
    out_of_fold: Floats
    """Probabilities, members × n × C."""
    testable: Bools
    """False where a photo's fold holds all there is of its class, so that it had to be missed."""
    trials: Trials


@dataclass(frozen=True, eq=False)
class _Photos:
    features: Floats
    labels: Ints
    folds: Ints
    on_fit: Callable[[], None]

    @property
    def classes(self) -> list[list[int]]:
        return [[label] for label in range(self.labels.max() + 1)]

    @property
    def testable(self) -> Bools:
        cells = np.unique(self.labels * FOLDS + self.folds)
        testable: Bools = (np.bincount(cells // FOLDS) > 1)[self.labels]
        return testable

    def held_in_turn(self) -> Iterator[Bools]:
        each = (self.folds == fold for fold in range(FOLDS))
        return (held for held in each if held.any() and not held.all())

    def fit(self, rows: Bools, settings: Settings) -> Discriminant:
        self.on_fit()
        return Discriminant(self.features[rows], self.labels[rows], settings)

    def scores(self, fitted: Discriminant, rows: Bools, groups: Sequence[Sequence[int]]) -> Floats:
        weights, bias = fitted.head(groups)
        scores: Floats = product(self.features[rows], weights.T) + bias
        return scores


def train(
    features: Floats,
    labels: Ints,
    units: Ints,
    *,
    n_layers: int = 1,
    taxonomy: Taxonomy | None = None,
    seed: int = 0,
    on_fit: Callable[[int, int], None] = lambda done, total: None,
) -> Trained:
    """An ensemble of discriminants, each on its own half of the features so that they can differ.

    The features come in equal parts from `n_layers` of a backbone. With a taxonomy of the classes,
    each member is a top-down classifier.
    """
    fits, candidates = itertools.count(), _candidates(features.shape[1], n_layers)
    most_fits = (len(candidates) + MEMBERS + 2) * FOLDS + MEMBERS
    folds, rng = assign_folds(labels, units, FOLDS, seed), np.random.default_rng(seed)
    photos = _Photos(features, labels, folds, lambda: on_fit(next(fits), most_fits))
    settings, plain_scale = _best_of(candidates, photos)
    lead_weight, strangers = _left_out_in_turn(photos, settings, plain_scale)
    members = [_half_of(settings, rng) for _ in range(MEMBERS)]
    groups, testable = photos.classes, photos.testable
    if taxonomy is not None:
        tree = taxonomy.tree
        groups = [
            tree.columns([child]).tolist() for at in tree.groups for child in tree.children[at]
        ]

    def probabilities(logits: Floats) -> Floats:
        return softmax(logits if taxonomy is None else chained(taxonomy.tree, logits))

    scores = np.zeros((MEMBERS, len(labels), len(groups)), np.float32)
    closeness = np.full(len(labels), np.nan, np.float32)
    for held in photos.held_in_turn():
        cosine_and_lead = photos.fit(~held, settings).cosine_and_lead(features[held])
        closeness[held] = closeness_of(cosine_and_lead, lead_weight)
        for at, member in enumerate(members):
            scores[at, held] = photos.scores(photos.fit(~held, member), held, groups)
    closeness[~testable] = np.nan
    scale, _ = _best_scale(scores[:, testable], labels[testable], probabilities)

    everything = np.ones(len(labels), bool)
    fitted = [photos.fit(everything, member).head(groups) for member in members]
    weights, bias = (scale * np.array(part, np.float32) for part in zip(*fitted, strict=True))
    return Trained(
        TopDownHeads(taxonomy, weights, bias) if taxonomy else LinearHeads(weights, bias),
        probabilities(scale * scores),
        testable,
        Trials(settings, lead_weight, closeness, strangers),
    )


def _candidates(n_features: int, n_layers: int) -> list[Settings]:
    """Fine textures need the early layers, but only many photos can show which parts matter.

    The first is taken where nothing can be tested. It is the last layer's class token alone.
    """
    columns, width = np.arange(n_features), n_features // n_layers
    last = columns >= n_features - width
    token = last & (columns < n_features - width + width // PARTS_OF_A_LAYER)
    choices = [last, columns >= 0] if n_layers > 1 else [last]
    return [Settings(token, _SHRINKAGES[0])] * (n_layers > 1) + [
        Settings(used, shrinkage) for used in choices for shrinkage in _SHRINKAGES
    ]


def _best_of(candidates: list[Settings], photos: _Photos) -> tuple[Settings, float]:
    """The settings with the least loss out of fold, and the scale that suits them."""
    folds: list[tuple[Bools, Bools]] = []
    for held in photos.held_in_turn():
        if sum(tested.sum() for _, tested in folds) < _ENOUGH_TO_CHOOSE:
            folds.append((~held, held & photos.testable))
    if not folds:
        return candidates[0], _UNTESTED_SCALE
    labels, results = np.concatenate([photos.labels[tested] for _, tested in folds]), []
    for settings in candidates:
        scores = [
            photos.scores(photos.fit(taught, settings), tested, photos.classes)
            for taught, tested in folds
        ]
        results.append(_best_scale(np.concatenate(scores)[None], labels, softmax))
    best = min(range(len(results)), key=lambda at: results[at][1])
    return candidates[best], results[best][0]


def _half_of(settings: Settings, rng: np.random.Generator) -> Settings:
    half = settings.used.copy()
    half[half] = rng.permutation(half.sum()) % 2 == 0
    return Settings(half, settings.shrinkage)


def _best_scale(
    scores: Floats, labels: Ints, probabilities: Callable[[Floats], Floats]
) -> tuple[float, float]:
    """The inverse temperature at which the members' mean has the least log loss, and that loss.

    As in Platt's method, n right answers are not taken to prove more than (n + 1) / (n + 2).
    """
    from scipy.optimize import minimize_scalar

    if not len(labels):
        return _UNTESTED_SCALE, 0.0
    doubt, step = 1 / (len(labels) + 2), len(labels) // _ENOUGH_TO_SCALE + 1
    scores, labels = scores[:, ::step], labels[::step]

    def loss(log_scale: float) -> float:
        probs = probabilities(scores.astype(np.float64) * np.exp(log_scale)).mean(axis=0)
        right = probs[np.arange(len(labels)), labels]
        logs = np.log(np.maximum([right, 1 - right], 1e-12))
        return float(-((1 - doubt) * logs[0] + doubt * logs[1]).mean())

    # The loss levels off where probabilities saturate, which would mislead a plain search.
    grid = np.linspace(-2, np.log(_LARGEST_SCALE), 10)
    start, width = min(grid, key=loss), grid[1] - grid[0]
    best = minimize_scalar(loss, bounds=(start - width, start + width), options={"xatol": 0.01})
    return float(np.exp(best.x)), float(best.fun)


def _left_out_in_turn(photos: _Photos, settings: Settings, scale: float) -> tuple[float, Strangers]:
    """Each model lacks every fifth species, and a fold of the rest, which it is calibrated on.

    Also gives the weight of the lead that tells the two apart best. Among many species the lead
    helps. Among a few it would make every photo of two look-alikes unfamiliar.
    """
    turns = []
    for turn in range(FOLDS):
        strange = photos.labels % FOLDS == turn
        taught = ~strange & (photos.folds != turn)
        known = ~strange & ~taught & photos.testable
        if strange.any() and known.any() and len(np.unique(photos.labels[taught])) > 1:
            fitted = photos.fit(taught, settings)
            probs = softmax(scale * photos.scores(fitted, strange, photos.classes))
            fits = (fitted.cosine_and_lead(photos.features[rows]) for rows in (strange, known))
            turns.append((*fits, probs.argmax(axis=1), probs.max(axis=1)))
    if not turns:
        return 0.0, Strangers(np.empty(0), np.empty(0, np.int64), np.empty(0))
    of_strangers, of_known, *best = map(np.concatenate, zip(*turns, strict=True))
    ranks = {
        weight: familiarity(closeness_of(of_strangers, weight), closeness_of(of_known, weight))
        for weight in _LEAD_WEIGHTS
    }
    weight = min(ranks, key=lambda weight: ranks[weight].mean())
    return weight, Strangers(ranks[weight], *best)
