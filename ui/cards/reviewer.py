"""One photo at a time, by keyboard. Surveys and the audit say what the choices are and do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st
from markupsafe import Markup

from shortlist.ui.cards import card_buttons
from shortlist.ui.cards.card_buttons import Button, Entered, FormButton
from shortlist.ui.cards.rendering import render
from shortlist.ui.state import messages
from shortlist.ui.state.walks import Walk

MOST_CHOICES = 9
_KEY_NAMES = {"ArrowRight": "→", "ArrowLeft": "←"}
_VIEW_KEYS = [
    ("+ and -", "Zoom, as the wheel does"),
    ("Shift and arrows", "Pan, as dragging does"),
    ("0", "Show the whole photo"),
    ("?", "Show or hide this list"),
]


@dataclass(frozen=True)
class Choice:
    name: str
    html: Markup
    probability: float | None = None
    remark: str = ""
    references: Sequence[bytes] = ()
    pinned: bool = False
    """Whether its references show even while another name is chosen."""


@dataclass(frozen=True)
class Subject:
    collection: str
    photo: int
    title: str
    status: str
    is_doubtful: bool
    remarks: Sequence[str]
    jpeg: bytes | None
    choices: Sequence[Choice]
    chosen: str
    """Empty if a person must choose before they can confirm."""
    something_else: float | None = None


def with_choice(action: Callable[[str], None]) -> Callable[[Entered], None]:
    def press(entered: Entered) -> None:
        if entered.ticked:
            action(entered.ticked[0])
        else:
            messages.warn("Choose a name first: click it, or press its number.")

    return press


def show(
    subject: Subject,
    walk: Walk,
    confirm: Callable[[str], None],
    other_decisions: Sequence[Button | FormButton],
    tools: Sequence[Button | FormButton] = (),
    sharpen: Callable[[Entered], None] | None = None,
) -> None:
    """`sharpen` is called at the first zoom, to have the photo drawn with every pixel."""
    photo, earlier = subject.photo, walk.before(subject.photo)
    deciding = [
        FormButton("Confirm", with_choice(confirm), "Save the chosen name.", "Enter", primary=True),
        *other_decisions,
    ]
    moving = [
        Button("Back", partial(walk.return_to, earlier), "Go to the photo before.", "ArrowLeft"),
        Button("Skip", partial(walk.leave, photo), "Leave it for later.", "ArrowRight"),
        *([walk.last_step.button] if walk.last_step else ()),
    ]
    keys = [
        (f"1 to {len(subject.choices)}", "Choose a name"),
        *(
            (_KEY_NAMES.get(button.key, button.key.title()), button.label)
            for button in (*deciding, *moving[:2], *tools)
        ),
        ("Z", "Undo"),
        *_VIEW_KEYS,
    ]
    as_drawn = subject.collection, photo, walk.last_step and walk.last_step.entry
    offered = subject.chosen, [choice.name for choice in subject.choices]
    html = render(
        "reviewer",
        subject=subject,
        key=card_buttons.digest_of(as_drawn[:2]),
        memory=card_buttons.digest_of((as_drawn[:2], offered)),
        after=card_buttons.taken_until(),
        sharpen=card_buttons.html(as_drawn, FormButton("Sharpen", sharpen)) if sharpen else "",
        tools=card_buttons.html(as_drawn, *tools),
        deciding=card_buttons.html(as_drawn, *deciding),
        moving=card_buttons.html(as_drawn, *moving),
        keys=keys,
    )
    st.html(html)


def show_end(walk: Walk, sentence: str) -> None:
    """The last decision can still be undone, by its key too."""
    st.success(sentence)
    if step := walk.last_step:
        buttons = card_buttons.html(step.entry, step.button)
        st.html(render("reviewer_end", buttons=buttons, after=card_buttons.taken_until()))
