"""A batch's answers as each specimen's suggestion and record."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from shortlist.data.records.statements import Facts
from shortlist.data.records.suggestions import Suggestion
from shortlist.data.records.survey_tables import SurveyPhoto
from shortlist.workflows.identify import verdict_wording as words
from shortlist.workflows.identify.answers import Answers
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.records.common_names import NO_COMMON_NAMES, CommonNames
from shortlist.workflows.records.record import Record, record_of

CANDIDATES = 5


def suggestion_for(answers: Answers, specimen: int, model: str) -> Suggestion:
    identification, rule, listed = answers.identification, answers.rule, answers.sets[specimen]
    scores, taxonomy = identification.specimens.take([specimen]), identification.taxonomy
    probs, familiarity = scores.to_dense()[0], identification.familiarity
    short, (masses, best_excluded) = answers.in_short(specimen), identification.excluded

    def named(columns: Iterable[int]) -> tuple[tuple[str, float], ...]:
        return tuple((scores.classes[column], float(probs[column])) for column in columns)

    settings = ", ".join(f"{name} {value}" for name, value in rule.parameters.items())
    return Suggestion(
        words.verdict_of(answers, specimen),
        named(scores.top(min(CANDIDATES, scores.n_classes))[0][0]),
        named(listed),
        model,
        f"{rule.name} ({settings})",
        int(answers.groups[specimen]),
        None if familiarity is None else round(float(familiarity[specimen]), 6),
        words.promise(answers, specimen),
        words.next_step(answers, specimen),
        tuple(words.cautions(identification, specimen)),
        taxonomy.describe(listed) if taxonomy else None,
        taxonomy.describe(short[0]) if taxonomy and short else "",
        round(float(masses[specimen]), 6) if identification.checklist else None,
        best_excluded[specimen],
        float(identification.something_else[specimen]) if identification.can_tell_missing else None,
        bool(answers.has_something_else[specimen]),
    )


def records_of(
    identification: Identification,
    photos: Sequence[SurveyPhoto],
    facts: Facts,
    common: CommonNames = NO_COMMON_NAMES,
) -> list[Record]:
    """One for each specimen, as yet without a suggestion. `photos` are the batch's rows."""
    return [
        record_of(specimen, [photos[row] for row in rows], facts, None, common=common)
        for specimen, rows in zip(identification.specimens.ids, identification.rows, strict=True)
    ]


def answered(records: Sequence[Record], answers: Answers, specimen: int, model: str) -> Record:
    record = records[specimen]
    return replace(
        record, suggestion=suggestion_for(answers, specimen, model).without(record.refused)
    )


def might_be(answers: Answers, name: str, records: Sequence[Record]) -> list[int]:
    """The specimens that have the name in their list, or were given it, likeliest first."""
    scores = answers.identification.specimens
    found = {at: 2.0 for at, record in enumerate(records) if name in record.given_names}
    if name in scores.classes:
        column = scores.classes.index(name)
        probs = scores.prob_of(np.full(len(scores), column)).tolist()
        listed = answers.sets.contains(column).nonzero()[0].tolist()
        found = {specimen: probs[specimen] for specimen in listed} | found
    return sorted(found, key=lambda specimen: -found[specimen])
