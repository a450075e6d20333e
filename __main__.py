"""`python -m shortlist` is the `shortlist` command."""

import sys

from shortlist.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
