"""An audit as one HTML file, with no scripts and nothing to fetch."""

import datetime
from base64 import b64encode
from dataclasses import fields
from pathlib import Path

import jinja2

from shortlist.core.audit.lookalikes import OTHER
from shortlist.data.photos.images import load_image, thumbnail
from shortlist.workflows.audit import (
    comparisons,
    conclusions,
    findings,
    label_findings,
    picture_findings,
)
from shortlist.workflows.audit.documents import figures_json, samples_csv
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.open_copies import open_copies
from shortlist.workflows.wording.formatting import counted, percent

_MOST = {"queue": 48, "copies": 30, "copies_in_group": 6, "classes": 20, "pairs": 4, "pictures": 8}
_PICTURE_SIDE = 160


def report_html(dossier: Dossier) -> bytes:
    audit, scores = dossier.audit, dossier.audit.scores

    def picture(row: int) -> str:
        if (jpeg := audit.dataset.pictures.get(row)) is None:
            return ""
        small = thumbnail(load_image(jpeg), _PICTURE_SIDE)
        return f"data:image/jpeg;base64,{b64encode(small).decode()}"

    def best_name(row: int) -> str:
        columns, probs = scores.take([row]).top(1)
        return (
            f"{scores.classes[columns[0, 0]]}, {percent(float(probs[0, 0]), 0)}"
            if probs[0, 0]
            else "nothing"
        )

    chart = audit.lookalikes.map()
    strongest = zip(
        *(part[: _MOST["pairs"]].tolist() for part in audit.lookalikes.pairs), strict=True
    )
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["percent"] = percent
    template = environment.from_string(Path(__file__).with_name("report.html").read_text("utf-8"))
    return template.render(
        **{field.name: getattr(dossier, field.name) for field in fields(dossier)},
        dossier=dossier,
        open_copies=open_copies(dossier),
        conclusions=conclusions,
        findings=findings,
        label_findings=label_findings,
        picture_findings=picture_findings,
        comparisons=comparisons,
        scores=scores,
        today=datetime.date.today(),
        counted=counted,
        most=_MOST,
        picture=picture,
        best_name=best_name,
        chart=chart,
        names=["all others" if c == OTHER else scores.classes[c] for c in chart.columns],
        pairs=[
            (true_class, rival, audit.lookalikes.rows_behind([], true_class, rival))
            for true_class, rival, _ in strongest
        ],
    ).encode(errors="replace")


WRITERS = {".html": report_html, ".json": figures_json, ".csv": samples_csv}
