"""The shortlist command, drawing each element slowly, so that input overlaps the redraws."""

import sys
import time
from pathlib import Path

from streamlit.delta_generator import DeltaGenerator

from shortlist.cli.main import main
from shortlist.workflows.audit.looks import Atlas
from shortlist.workflows.studies import sensitivity

_enqueue = DeltaGenerator._enqueue


def _slowly(*arguments, **options):
    time.sleep(0.015)
    return _enqueue(*arguments, **options)


def _noted(work, note):
    """The work takes a while, and waits while a file is named for it. Its starts go in `begun`."""

    def slowed(*arguments):
        with Path("begun").open("a") as log:
            print(note(*arguments), file=log)
        time.sleep(0.3)
        while Path(f"hold {note(*arguments)}").exists():
            time.sleep(0.05)
        return work(*arguments)

    return slowed


if __name__ == "__main__":
    sensitivity._figures = _noted(sensitivity._figures, lambda scores, rules, x: f"temperature {x}")
    Atlas.of = _noted(Atlas.of, lambda *_: "map")
    DeltaGenerator._enqueue = _slowly
    sys.exit(main(sys.argv[1:]))
