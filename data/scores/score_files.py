"""Reading scores from any file that Shortlist takes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path

from shortlist.core import InputError, Scores
from shortlist.data import limits
from shortlist.data.scores import class_files, label_files, plausibility
from shortlist.data.scores.array_files import draft_from_npy, draft_from_npz
from shortlist.data.scores.ballots import draft_from_ballots
from shortlist.data.scores.draft import Draft
from shortlist.data.scores.replies import draft_from_replies
from shortlist.data.scores.score_tables import are_scores, draft_from_table, with_numbered_columns
from shortlist.data.scores.shards import draft_from_shards, is_sharded
from shortlist.data.source import Source
from shortlist.data.tables.roles import Layout, lay_out
from shortlist.data.tables.table_files import read_table
from shortlist.data.unpacking import unpacked


@dataclass(frozen=True)
class ReadOptions:
    values: str = "auto"
    """One of `draft.VALUES`. "auto" tells percentages and votes from probabilities."""
    labels: Source | None = None
    classes: Source | None = None
    labels_from_1: bool = False
    columns: Mapping[str | int, str] = field(default_factory=dict)
    sheet: str | None = None
    within: limits.ScoreLimits = limits.PERSONAL
    map_above: float | None = None
    """A matrix of more bytes stays on disk, if it can."""


def read_scores(
    path: str | PathLike[str],
    *,
    logits: bool = False,
    values: str = "auto",
    labels: str | PathLike[str] | None = None,
    classes: str | PathLike[str] | None = None,
    labels_from_1: bool = False,
    columns: Mapping[str | int, str] | None = None,
    sheet: str | None = None,
    map_above: float | None = None,
) -> Scores:
    """Read a score file in any format that the dashboard takes.

    Args:
        path: A table, an `.npy` or `.npz`, replies from Pl@ntNet or iNaturalist, or a folder
            of shards.
        logits: Whether the numbers are logits. That is never guessed.
        values: "votes" or "percent", where the file does not make that plain.
        labels: A file of labels, if they are not in the score file.
        classes: A file of class names, in column order.
        labels_from_1: Whether labels that are numbers count from 1.
        columns: Roles for columns that are misread, by header or position, such as `{"answer":
            "label"}`.
        sheet: The sheet of a workbook. By default, the first with content.
        map_above: A size in bytes. A larger NumPy matrix or folder of shards stays on disk, and is
            read in chunks.

    Returns:
        The scores. Their `notices` say what was skipped or assumed.

    Examples:
        >>> _ = Path("scores.csv").write_text("id,label,ash,elm\\nleaf 1,elm,0.25,0.75\\n")
        >>> scores = shortlist.data.read_scores("scores.csv")
        >>> scores.ids, scores.classes
        (('leaf 1',), ('ash', 'elm'))
    """
    options = ReadOptions(
        values="logits" if logits else values,
        labels=Source.if_any(labels),
        classes=Source.if_any(classes),
        labels_from_1=labels_from_1,
        columns=columns or {},
        sheet=sheet,
        map_above=map_above,
    )
    return read_source(Source.at(path), options)


def read_source(
    source: Source, options: ReadOptions, on_layout: Callable[[Layout], None] = lambda layout: None
) -> Scores:
    """`on_layout` hears how a table's columns were taken, even if reading then fails."""
    scores = _read(source, options, on_layout)
    return scores.noting(plausibility.of_labels(scores))


def _read(source: Source, options: ReadOptions, on_layout: Callable[[Layout], None]) -> Scores:
    with source.blamed():
        draft = _draft(source, options, on_layout)
    if options.classes is not None:
        with options.classes.blamed():
            class_files.name_classes(draft, options.classes, options.within)
    if options.labels is not None:
        with options.labels.blamed():
            label_files.join_labels(
                draft,
                options.labels,
                options.within,
                from_1=options.labels_from_1,
                logits=options.values == "logits",
            )
    with source.blamed():
        if options.labels_from_1 and options.labels is None and draft.labels is not None:
            draft.labels = label_files.counted_from_1(draft, draft.labels)
        try:
            scores = draft.finished(options.values)
        except InputError as error:
            # What was skipped on the way is often the cause.
            raise InputError(" ".join([str(error), *draft.notices])) from error
        _check_names(scores, options.within)
    is_sure = draft.groups_are_specimens or options.within is limits.STORED
    return scores if is_sure else scores.with_plausible_specimens()


def read_stored(path: Path) -> Scores:
    """A file that Shortlist wrote into a workspace or a model's folder."""
    try:
        return _read(
            Source.at(path), ReadOptions("probabilities", within=limits.STORED), lambda _: None
        )
    except InputError as error:
        raise InputError(
            f"{path} is damaged or missing. Load the original file, or train the model, again."
        ) from error


def _check_names(scores: Scores, within: limits.ScoreLimits) -> None:
    for what, names in {
        "id": scores.ids if scores.has_ids else (),
        "specimen": scores.groups or (),
        "draw key": scores.draw_keys or (),
        "class name": scores.classes,
        **{f"value of “{name}”": column.tolist() for name, column in scores.columns.items()},
    }.items():
        longest = max(names, key=len, default="")
        remedy = f"Shorten the one that starts with “{longest[:20]}”."
        limits.check(len(longest), within.name_characters, f"characters in one {what}", remedy)
        stored = 4 * len(longest) * len(names)
        limits.check(stored, within.array_bytes, f"bytes, with every {what} that long", remedy)


def _draft(source: Source, options: ReadOptions, on_layout: Callable[[Layout], None]) -> Draft:
    if isinstance(source.content, Path) and not source.content.exists():
        raise InputError(f"There is no file at {source.content}. Check the path.")
    is_folder = isinstance(source.content, Path) and source.content.is_dir()
    if isinstance(source.content, Path) and is_sharded(source.content):
        return draft_from_shards(source.content, options.within, options.map_above)
    source = source if is_folder else unpacked(source, options.within.table_bytes)
    if is_folder or source.suffix in (".json", ".zip"):
        return draft_from_replies(source, options.within)
    map_above = None if options.values in ("votes", "percent") else options.map_above
    if source.suffix == ".npz":
        draft = draft_from_npz(source, options.within, map_above)
        return replace(draft, groups_are_specimens=False)
    if source.suffix == ".npy":
        return draft_from_npy(source, options.within, map_above)
    logits = options.values == "logits"
    read = partial(read_table, source, sheet=options.sheet, of_numbers=True, within=options.within)
    table = read()
    if options.classes is not None and (are_scores(table.names) or are_scores(table.names[1:])):
        table = with_numbered_columns(read(header=False))
    is_open = options.values == "auto" and not options.columns
    if is_open and (ballots := draft_from_ballots(table, options.within)):
        return ballots
    layout = lay_out(table, options.columns, logits=logits)
    on_layout(layout)
    is_guessed = "group" not in options.columns.values() and any(
        layout.roles[at] == "group" for at in table.find("group")
    )
    return replace(draft_from_table(layout, logits=logits), groups_are_specimens=not is_guessed)
