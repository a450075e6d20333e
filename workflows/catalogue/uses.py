"""What depends on a stored item, for a person who is about to delete it."""

from contextlib import suppress

from shortlist.core import InputError
from shortlist.core.names.class_names import some_of
from shortlist.data.records.migration import open_records
from shortlist.data.store.descriptions import Kind
from shortlist.data.store.ids import id_of_model
from shortlist.data.store.workspace import Workspace


def uses_of(workspace: Workspace, kind: Kind, item_id: str) -> list[str]:
    """Sentences on what uses an item, and what would be lost with it."""
    sentences, models = [], {item_id} if kind == "model" else set()
    for model in workspace.items("model").values() if kind == "dataset" else ():
        with suppress(InputError):  # A damaged model has its own warning.
            if workspace.record("model", model.id)["calibration"] == item_id:
                models.add(model.id)
                sentences.append(
                    f"It calibrates “{model.name}”, whose lists and verdicts would change."
                )
    surveys = [
        f"“{each.name}”"
        for each in open_records(workspace).surveys.settings().values()
        if each.name
        and (id_of_model(each.model) in models or (kind, item_id) == ("checklist", each.checklist))
    ]
    if surveys:
        then = (
            "New photos there would need another model"
            if kind == "model"
            else "Open photos there would be sorted again"
        )
        users = (
            f"The survey {surveys[0]} uses"
            if len(surveys) == 1
            else f"The surveys {some_of(surveys)} use"
        )
        sentences.append(f"{users} it. {then}. The names that you gave stay.")
    return sentences
