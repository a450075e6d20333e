"""Save a lesson as one web page, with its guess and its Reveal, for a course site."""

import argparse
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli.output import report
from shortlist.core import InputError
from shortlist.data.store.atomic import atomic_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="as in the lesson's link, such as gain")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="an .html file")


def run(arguments: argparse.Namespace) -> None:
    from shortlist.ui.views.saving import lesson_file  # Other commands start sooner without it.
    from shortlist.workflows.lessons.course import LESSONS

    if arguments.name not in LESSONS:
        raise InputError(
            f"There is no lesson “{arguments.name}” to save. Choose from {', '.join(LESSONS)}."
        )
    shared.check_output(arguments.out, arguments, ".html")
    html = lesson_file(LESSONS[arguments.name], {})
    with atomic_file(arguments.out) as file:
        file.write(html.encode())
    report({}, [f"Wrote {arguments.out}. Open it in a web browser."], as_json=False)
