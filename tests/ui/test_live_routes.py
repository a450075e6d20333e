"""What a tab's address holds for its page."""

from shortlist.ui.state.live_routes import PHOTOS_KEPT, Offer


def test_a_long_survey_keeps_only_the_photos_that_were_drawn_last():
    offer = Offer.to(None)
    jpegs = [b"photo %d" % at for at in range(PHOTOS_KEPT + 5)]
    addresses = [*map(offer.address_of, jpegs)]

    def served():
        return [offer.pictures["photos"].get(int(each.rpartition("/")[2])) for each in addresses]

    assert served() == jpegs
    assert offer.address_of(jpegs[0]) == addresses[0]
    offer.forget_old_photos()
    assert served() == [jpegs[0], *[None] * 5, *jpegs[6:]]


def test_a_photo_that_has_gone_has_no_address():
    assert Offer.to(None).address_of(b"") == ""
