"""How long a user's work is kept, in the words that every page uses."""

from shortlist.ui.state.classroom import in_classroom
from shortlist.workflows.runtime.visitors import HOURS_KEPT

FOR_A_VISITOR = (
    f"In a classroom, your work is yours alone, and is kept for {HOURS_KEPT} hours after you leave "
    "or until the classroom closes. Download what you want to keep."
)


def decisions() -> str:
    return FOR_A_VISITOR if in_classroom() else "Decisions are saved as you go."
