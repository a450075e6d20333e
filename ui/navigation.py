"""The pages, their URLs, and the settings that only one page keeps in its URL."""

from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from shortlist.ui.state import view

_FOLDER = Path(__file__).resolve().parents[1] / "pages"


@dataclass(frozen=True)
class Page:
    script: str
    title: str
    icon: str
    """For links. With icons, the menu would not fit a laptop's screen."""
    url: str
    settings: tuple[str, ...] = ()

    def for_streamlit(self) -> st.Page:
        return st.Page(
            _FOLDER / self.script,
            title=self.title,
            url_path=self.url or None,
            default=not self.url,
        )

    def link(self, label: str, **settings: str) -> None:
        """With `settings`, the link changes those and keeps the rest of the view."""
        query = view.carried() | settings if settings else None
        icon = f":material/{self.icon}:"
        st.page_link(self.for_streamlit(), label=label, icon=icon, query_params=query)

    def go(self, **settings: str) -> None:
        st.switch_page(self.for_streamlit(), query_params=view.carried() | settings)


HOME = Page("home.py", "Home", "home", "")
IDENTIFY = Page(
    "identify/page.py",
    "Identify",
    "local_florist",
    "identify",
    (
        "subject",
        "model",
        "specimens",
        "checklist",
        "species",
        "verdict",
        "adapt",
        "photos",
        "plants_only",
    ),
)
SURVEYS = Page(
    "surveys/page.py",
    "Surveys",
    "travel_explore",
    "surveys",
    ("survey", "tab", "sheet", "photo", "review", "site", "named", "page", "subject", "model"),
)
EXPLORE = Page(
    "explore.py",
    "Explore",
    "grid_view",
    "explore",
    (
        "tab",
        "show",
        "class",
        "sort",
        "shortest",
        "longest",
        "find",
        "page",
        "sample",
        "by_column",
        "value",
    ),
)
GAIN = Page("adaptive_gain.py", "Adaptive gain", "trending_down", "adaptive-gain", ("errors",))
REJECT = Page(
    "reject.py", "Reject", "front_hand", "reject", ("tab", "criterion", "by", "doubt", "page")
)
COMPARE = Page(
    "compare/page.py",
    "Compare",
    "compare_arrows",
    "compare",
    (
        "tab",
        "match",
        "match_mean_size",
        "match_mean_error",
        "limit",
        "scope",
        "labels",
        "effect",
        "batch",
        "adapt",
        "rules",
        "models",
        "page",
    ),
)
TAXONOMY = Page("taxonomy.py", "Taxonomy", "account_tree", "taxonomy", ("goal", "sample"))
AUDIT = Page(
    "audit/page.py",
    "Audit",
    "fact_check",
    "audit",
    ("tab", "page", "class", "own", "rival", "ordered", "order", "review", "votes", "against",
     "one_by_one", "photo", "at_random", "colour", "region", "zoom", "drop_likely"),
)  # fmt: skip
# What a lesson's Reset clears.
LESSON_SETTINGS = (
    "guess", "reveal", "size", "photo", "first", "second", "weight", "magnitude", "pairs", "kind",
    "amount", "refusal", "temperature", "calibration", "allowed", "step", "patience", "site",
)  # fmt: skip
LEARN = Page("learn/page.py", "Learn", "school", "learn", ("lesson", "projector", *LESSON_SETTINGS))
DATA = Page("data/page.py", "Data and models", "database", "data", ("subject", "model", "tab"))

MANUAL = Page("manual.py", "Manual", "menu_book", "manual", ("topic",))

MENU = {
    "": (HOME, DATA, MANUAL),
    "Name photos": (IDENTIFY, SURVEYS),
    "Evaluate a model": (EXPLORE, GAIN, COMPARE, REJECT, TAXONOMY),
    "Check a dataset": (AUDIT,),
    "Teach": (LEARN,),
}
PAGES = tuple(page for group in MENU.values() for page in group)
