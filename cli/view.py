"""Save adaptive gain, lists and rejection as one web page, whose sliders work offline."""

import argparse
from functools import partial
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli import reading
from shortlist.cli.output import report, tell, terminal_progress
from shortlist.core.parameters import PARAMETERS
from shortlist.workflows.audit.sources import Inputs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_input(parser)
    parser.add_argument("--images", type=Path, metavar="PATH", help="a score file's pictures")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="an .html file")
    for name in ("k", "cost"):
        shared.add_parameter(parser, name)
        parser.set_defaults(**{name: PARAMETERS[name].start})


def run(arguments: argparse.Namespace) -> None:
    from shortlist.api.views import View  # Other commands start sooner without the charts.
    from shortlist.ui.views.saving import Choices

    shared.check_output(arguments.out, arguments, ".html")
    inputs = Inputs(
        arguments.input,
        arguments.labels,
        arguments.images,
        read=lambda source, labels: reading.scores_in(source, arguments, labels, quietly=True),
        prepare=partial(reading.at_rank, arguments),
        progress=terminal_progress(),
    )
    view = View(inputs, Choices(k=arguments.k, cost=arguments.cost))
    inputs.progress.step("")
    tell(view.notes)
    view.save(arguments.out)
    report({}, [f"Wrote {arguments.out}. Open it in a web browser."], as_json=False)
