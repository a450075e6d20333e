"""The current taxonomy: one that was loaded, the genera in the names, or one that is learnt."""

from functools import lru_cache
from pathlib import Path

import streamlit as st

from shortlist.core import InputError, Taxonomy
from shortlist.core.names.species import are_scientific
from shortlist.core.taxonomy.learning import MOST_CLASSES
from shortlist.data.dataset import Dataset
from shortlist.data.source import Source
from shortlist.ui import controls
from shortlist.ui.state import resources, view
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.datasets import distinct_names
from shortlist.workflows.studies.taxonomies import LEARNT, NAMES, load_taxonomy, placed

_from_names = lru_cache(maxsize=8)(Taxonomy.from_names)


@lru_cache(maxsize=8)
def _stored(folder: Path, classes: tuple[str, ...]) -> Taxonomy:
    return placed(resources.workspace().open_taxonomy(folder.name), classes)


def _built_in(classes: tuple[str, ...], dataset: Dataset | None) -> dict[str, str]:
    """The first is the default."""
    options = {NAMES: "Genus: each name’s first word"}
    if dataset is not None and len(classes) <= MOST_CLASSES:
        learnt = {LEARNT: "Learnt from the confusions"}
        return options | learnt if are_scientific(classes) else learnt | options
    return options if dataset is not None or are_scientific(classes) else {"": "None"} | options


def _resolve(classes: tuple[str, ...], dataset: Dataset | None) -> tuple[str, Taxonomy | None, str]:
    """The choice in use, its taxonomy, and why it is not the one asked for."""
    wanted, built_in, problem = view.get("taxonomy"), _built_in(classes, dataset), ""
    if wanted not in ("", NAMES, LEARNT):
        try:
            folder = resources.workspace().folder("taxonomy", wanted)
            return wanted, _stored(folder, classes), ""
        except InputError as error:
            problem = f"The chosen taxonomy is not in use. {error}"
    chosen = wanted if wanted and wanted in built_in else next(iter(built_in))
    if chosen == LEARNT and dataset is not None:
        return chosen, resources.learnt_taxonomy_of(dataset), problem
    return chosen, _from_names(classes) if chosen else None, problem


def taxonomy_of(dataset: Dataset) -> Taxonomy:
    classes = dataset.scores.classes
    return _resolve(classes, dataset)[1] or Taxonomy.from_names(classes)


def real_taxonomy_of(dataset: Dataset) -> Taxonomy | None:
    """Not a learnt one, whose groups would only clutter a list."""
    return _resolve(dataset.scores.classes, None)[1]


def pick_taxonomy(classes: tuple[str, ...], dataset: Dataset | None = None) -> Taxonomy | None:
    workspace = resources.workspace()
    chosen, taxonomy, problem = _resolve(classes, dataset)
    stored = distinct_names({key: item.name for key, item in workspace.items("taxonomy").items()})
    options = _built_in(classes, dataset) | stored
    controls.choice(st.selectbox, "Taxonomy", "taxonomy", options, value=chosen)
    if problem:
        st.warning(plain(problem))
    with st.popover("Load a taxonomy", width="stretch"):
        label = "A column for each rank (family, genus, species), or parent and child"
        file = st.file_uploader(label, key="taxonomy_file")
        if file is not None and st.session_state.get("taxonomy file taken") != file.file_id:
            try:
                loaded = load_taxonomy(Source(file.name, file.getvalue()))
                placed(loaded, classes)
                view.update({"taxonomy": workspace.add_taxonomy(Path(file.name).stem, loaded)})
            except InputError as error:
                st.error(plain(str(error)))
            else:
                st.session_state["taxonomy file taken"] = file.file_id
                st.rerun()
    return taxonomy
