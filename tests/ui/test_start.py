import subprocess
import sys


def test_what_home_needs_imports_none_of_the_slow_libraries():
    code = """
import sys
import shortlist.cli.main, shortlist.ui.frame, shortlist.ui.cards.gallery, shortlist.ui.layout
print(*{"altair", "numba", "scipy", "sklearn", "torch"} & sys.modules.keys(), end="")
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == ""
