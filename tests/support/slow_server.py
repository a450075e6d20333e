"""The shortlist command, drawing each element slowly, so that input overlaps the redraws."""

import sys
import time

from streamlit.delta_generator import DeltaGenerator

from shortlist.cli.main import main

_enqueue = DeltaGenerator._enqueue


def _slowly(*arguments, **options):
    time.sleep(0.015)
    return _enqueue(*arguments, **options)


if __name__ == "__main__":
    DeltaGenerator._enqueue = _slowly
    sys.exit(main(sys.argv[1:]))
