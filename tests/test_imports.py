import importlib.metadata
import subprocess
import sys
from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("shortlist", cache_dir=None)
    source = [name for name in graph.modules if name.split(".")[1:2] not in (["tests"], [])]
    # The root names the whole jobs for type checkers only.
    imports = {name: graph.find_modules_directly_imported_by(name) for name in source}
    assert len(list(TopologicalSorter(imports).static_order())) >= len(source)


def test_the_engine_and_the_version_come_without_the_heavy_libraries():
    program = "import sys, shortlist.core; print(shortlist.__version__, *sys.modules)"
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    version, *modules = printed.stdout.split()
    assert version == importlib.metadata.version("shortlist")
    assert not {"pandas", "sklearn", "torch", "altair", "streamlit"} & set(modules)
