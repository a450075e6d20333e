"""The button that opens the name box, on any page. The box itself is `ui/web/naming.js`."""

from collections.abc import Callable, Iterable
from functools import cache

from shortlist.ui.cards.card_buttons import Entered, NameButton
from shortlist.ui.state import messages
from shortlist.workflows.identify.name_search import NameSearch
from shortlist.workflows.records.common_names import NO_COMMON_NAMES, CommonNames


def name_button(
    label: str,
    subject: str,
    names: Callable[[], Iterable[str]],
    save: Callable[[str, Entered], None],
    common: CommonNames = NO_COMMON_NAMES,
    *,
    of_plants: bool = True,
    key: str = "",
    primary: bool = False,
) -> NameButton:
    """`names` gives those on offer, likeliest first. It is called outside any rerun.

    Unless they are `of_plants`, the box takes neither a genus alone nor a common name.
    """
    search = cache(lambda: NameSearch(names(), common, genera=of_plants))

    def press(entered: Entered) -> None:
        """Enter may have come before the box had heard which name the text means."""
        if name := entered.name or search().find(entered.typed).meant:
            save(name, entered)
        else:
            messages.warn(
                f"“{entered.typed}” was not saved, since it is no known name. Type it again, and "
                "choose from the list."
            )

    return NameButton(
        label, press, "", key, primary, subject=subject, search=search, takes_common_name=of_plants
    )
