"""Adaptive gain as one linked picture: the curve, the overlap, and the samples behind them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
from markupsafe import Markup

from shortlist.charts.lists.gain import error_against_k
from shortlist.charts.lists.overlap import needs_log_scale, ordered_probabilities, ordinal
from shortlist.charts.plot import Plot
from shortlist.core import Dispersion, InputError, Overlap, Scores
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.data.dataset import Dataset
from shortlist.ui.cards.rendering import render
from shortlist.ui.cards.sample_cards import PictureOf, name_html, sample_name
from shortlist.ui.views.parts import CELL, EVERY_CELL, Control, Frame, Part, Values
from shortlist.workflows.studies.gains import Exchange, exchange_at, gain_at, gain_at_every_k
from shortlist.workflows.wording import sentences
from shortlist.workflows.wording.formatting import interval_note, percent

_MOST_TILES, _MOST_CLASSES, _NAMES_ON_A_TILE = 12, 60, 4
_BEYOND_ONE = 2.0


def kinds_of_misses(dataset: Dataset) -> dict[str, str]:
    """The first is the usual one."""
    if dataset.scores.labels is None:
        return {"expected": "Expected by the model"}
    if dataset.exact:
        return {"expected": "Exact", "measured": "Measured on simulated labels"}
    return {"measured": "Measured on labels", "expected": "Expected by the model"}


def errors_of(scores: Scores, kind: str) -> tuple[Floats, Floats]:
    """Top-K's and average-K's, at every K."""
    curve = gain_at_every_k(scores)
    if kind == "measured" and curve.top_k_error is not None and curve.average_k_error is not None:
        return curve.top_k_error, curve.average_k_error
    return curve.expected_top_k_error, curve.expected_average_k_error


@dataclass(frozen=True, eq=False)
class GainView:
    dataset: Dataset
    control: Control
    kind: str
    picture_of: PictureOf
    only: Collection[int] | None = None
    """The samples that may be shown. A saved file has room for only some."""

    def parts(self) -> list[Part]:
        def k_in(values: Values) -> int:
            return int(values[self.control.name])

        tile = lru_cache(maxsize=1000)(self._tile)
        return [
            Part("gain", [self.control], lambda values: self._frame(k_in(values))),
            Part(
                "samples",
                [self.control],
                lambda values: self._samples(k_in(values), values[CELL], tile),
                cells=lambda values: self.cells(k_in(values)),
                waits=True,
            ),
            Part("classes", [self.control], lambda values: self._classes(k_in(values)), waits=True),
        ]

    def places(self) -> Markup:
        return render("gain_view", control=self.control.name)

    def _frame(self, k: int) -> Frame:
        dataset, scores, exact = self.dataset, self.dataset.scores, self.dataset.exact
        (gain, crossing, orders), exchange = gain_at(scores, k), exchange_at(scores, k)
        top, average = errors_of(scores, self.kind)
        is_measured = self.kind == "measured"
        ranges = (gain.top_k_error_interval, gain.average_k_error_interval)
        top_range, average_range = (interval_note(ends) * is_measured for ends in ranges)
        relative = gain.relative_gain if is_measured else gain.expected_relative_gain
        spent = f"Lists vary in length, with {gain.mean_size:.3g} names on average."
        figures = [
            (f"Top-{k} misses", percent(top[k - 1], 2), f"Every list has {k} names.{top_range}"),
            (f"Average-{k} misses", percent(average[k - 1], 2), spent + average_range),
            (
                "Gain, in points",
                f"{100 * ((gain.gain or 0) if is_measured else gain.expected_gain):z.2f}",
                "Top-K misses less average-K misses.",
            ),
            (
                "Misses avoided",
                "none to avoid" if relative is None else f"{relative:.0%}",
                "The gain as a share of top-K’s misses.",
            ),
        ]
        slots = {
            "headline": render(
                "headline",
                sentence=sentences.gain_sentence(gain, exact=exact),
                basis=sentences.gain_basis(gain, int(scores.labelled.sum()), exact=exact),
            ),
            "figures": render("figures", cells=figures),
            "why": render("paragraph", text=_dispersion_sentence(crossing, orders), kind=""),
            "changes": render(
                "changes",
                verdict=sentences.gain_verdict(gain, exact=exact),
                kinds=self._kinds(exchange, k).items(),
            ),
        }
        title = f"Misses ({kinds_of_misses(dataset)[self.kind].split()[0].lower()})"
        charts = {
            "errors": error_against_k(top, average, k, title=title),
            "overlap": self._overlap(k),
        }
        return Frame(slots, {name: chart.drawing() for name, chart in charts.items()})

    def _overlap(self, k: int) -> Plot:
        """Each bar says which samples it stands for. One kind of axis serves for every K."""
        scores = self.dataset.scores
        logarithmic = needs_log_scale(scores, min(2, scores.n_classes - 1))
        cut = exchange_at(scores, k).cut
        chart = ordered_probabilities(
            scores, gain_at(scores, k)[1], cut=cut, logarithmic=logarithmic
        )
        bars, left = chart.tables["bars"], chart.tables["band"]["left"][0].as_py()
        cells = [
            f"bar {-base} {low * (low > left)} {high if high < 1 else _BEYOND_ONE}" * (share > 0)
            for base, low, high, share in zip(
                *(bars[c].to_pylist() for c in ("base", "from", "to", "share of samples")),
                strict=True,
            )
        ]
        return Plot(
            chart.layout, {**chart.tables, "bars": bars.append_column(CELL, pa.array(cells))}
        )

    # The samples

    def _kinds(self, exchange: Exchange, k: int) -> dict[str, str]:
        longer, shorter = (int(rows.sum()) for rows in (exchange.sizes > k, exchange.sizes < k))
        lengths = {"longer": f"{longer:,} longer", "shorter": f"{shorter:,} shorter"}
        if self.dataset.scores.labels is None:
            return {EVERY_CELL: "Longest first"} | lengths
        counts = {"rescued": len(exchange.rescued), "lost": len(exchange.lost)}
        return (
            {cell: f"{n:,} {cell}" for cell, n in counts.items()} | {EVERY_CELL: "Both"} | lengths
        )

    def _classes(self, k: int) -> Frame:
        names, found = (
            self.dataset.scores.classes,
            self._by_class(exchange_at(self.dataset.scores, k)),
        )
        classes = [(at, name_html(names[at], names), *counts) for at, *counts in found]
        return Frame({"buttons": render("class_buttons", classes=classes)})

    def _by_class(self, exchange: Exchange) -> list[tuple[int, int, int]]:
        """A class, its rescued and its lost. Those with the most of both come first."""
        if (labels := self.dataset.scores.labels) is None:
            return []
        rescued, lost = (
            np.bincount(labels[rows], minlength=self.dataset.scores.n_classes)
            for rows in (exchange.rescued, exchange.lost)
        )
        columns = np.argsort(-rescued - lost, kind="stable")[:_MOST_CLASSES].tolist()
        return [(at, int(rescued[at]), int(lost[at])) for at in columns if rescued[at] + lost[at]]

    def cells(self, k: int) -> Iterator[str]:
        yield from self._kinds(exchange_at(self.dataset.scores, k), k)
        # A class that was chosen at one K stays chosen at the others.
        for column in {
            column
            for stop in self.control.stops
            for column, *_ in self._by_class(exchange_at(self.dataset.scores, int(stop)))
        }:
            yield f"class {column}"
        yield from filter(None, self._overlap(k).tables["bars"][CELL].to_pylist())

    def rows_in(self, k: int, cell: str) -> tuple[Ints, str, str]:
        """With what to call them: a start, and an end that a brush takes from its last cell."""
        scores, exchange = self.dataset.scores, exchange_at(self.dataset.scores, k)
        longest_first = np.argsort(-exchange.sizes, kind="stable")
        changed = _in_turns(exchange.rescued, exchange.lost)
        match cell.split():
            case ["all"] if scores.labels is None:
                return longest_first, "without labels, so none is known to be rescued", ""
            case ["all"]:
                return changed, "that one rule catches and the other misses", ""
            case ["rescued"]:
                return exchange.rescued, f"that only average-{k} catches", ""
            case ["lost"]:
                return exchange.lost, f"that only top-{k} catches", ""
            case ["longer"]:
                return longest_first[: (exchange.sizes > k).sum()], "with a longer list", ""
            case ["shorter"]:
                return longest_first[::-1][: (exchange.sizes < k).sum()], "with a shorter list", ""
            case ["class", column] if scores.labels is not None and int(column) < scores.n_classes:
                rows = changed[scores.labels[changed] == int(column)]
                return rows, f"of {scores.classes[int(column)]}, rescued or lost", ""
            case ["bar", rank, low, high] if 0 < int(rank) <= scores.n_classes:
                probs = scores.ordered(int(rank)).astype(scores.precision)
                ends = np.array([low, high], float)
                rows = np.flatnonzero(
                    np.searchsorted(ends.astype(probs.dtype), probs, "right") == 1
                )
                first = np.argsort(~np.isin(rows, changed), kind="stable")
                start, end = (f"{100 * min(at, 1):.2g}%".replace("1e+02", "100") for at in ends)
                return (
                    rows[first],
                    f"whose {ordinal(int(rank))} name has from {start}",
                    f" to {end}",
                )
        raise InputError(f"There are no samples called “{cell}”. Choose others.")

    def _samples(self, k: int, cell: str, tile: Callable[[int, int], str]) -> Frame:
        rows, start, end = self.rows_in(k, cell)
        shown = rows if self.only is None else rows[np.isin(rows, [*self.only])]
        words = {"from": Markup.escape(start), "to": Markup.escape(end)}
        tiles = [tile(k, row) for row in shown[:_MOST_TILES].tolist()]
        return Frame(words, tiles=tiles, count=len(rows))

    def _tile(self, k: int, row: int) -> str:
        sample, exchange = self.dataset.scores.take([row]), exchange_at(self.dataset.scores, k)
        label, classes = -1 if sample.labels is None else int(sample.labels[0]), sample.classes
        sizes = {f"Top-{k}": min(k, int(sample.support[0])) if sample.cut_short else k}
        sizes[f"Average-{k}"] = int(exchange.sizes[row])
        columns, probs = (part[0].tolist() for part in sample.top(max(1, *sizes.values())))

        def listed(size: int) -> list[tuple[Markup, float, bool]]:
            places = (at for at in range(size) if at < _NAMES_ON_A_TILE or columns[at] == label)
            return [
                (name_html(classes[columns[at]], classes), probs[at], columns[at] == label)
                for at in places
            ]

        return render(
            "tile",
            name=sample_name(sample, 0),
            jpeg=self.picture_of(row),
            label=name_html(classes[label], classes) if label >= 0 else "",
            change="Rescued" * (row in exchange.rescued) + "Lost" * (row in exchange.lost),
            lists=[
                (title, names := listed(size), size - len(names)) for title, size in sizes.items()
            ],
        )


def _dispersion_sentence(crossing: Overlap, orders: Sequence[Dispersion]) -> str:
    kept, left_out = ordinal(crossing.k), ordinal(crossing.k + 1)
    if not (crossing.exists and orders):
        return (
            f"Dispersion strength is 0: no sample’s {left_out} name is likelier than another’s "
            f"{kept}, so moving a name cannot help."
        )
    return (
        f"In {percent(orders[0].weight, 0)} of pairs of samples, one’s {left_out} name is likelier "
        f"than the other’s {kept}. Swapping such names is worth "
        f"{100 * sum(order.strength for order in orders):.2f} points, the dispersion strength. "
        "The model expects to gain at least that."
    )


def _in_turns(first: Ints, second: Ints) -> Ints:
    """Both lists spread evenly through one, so that its start is like the whole."""
    places = np.concatenate(
        [(np.arange(len(rows)) + 0.5) / max(len(rows), 1) for rows in (first, second)]
    )
    return np.concatenate([first, second])[np.argsort(places, kind="stable")]
