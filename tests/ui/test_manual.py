import re

import pytest

from shortlist.ui import manual


@pytest.mark.parametrize("topic", manual.titles())
def test_every_link_of_the_manual_leads_somewhere_in_the_dashboard(topic):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", manual.text_of(topic)):
        if target.startswith("manual?topic="):
            assert target.removeprefix("manual?topic=") in manual.titles()
        else:
            assert (manual.FOLDER / target.removeprefix(f"{manual.ADDRESS}/")).is_file()
