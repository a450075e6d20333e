"""A botanist who knows every plant, working through a survey in a browser, and counting."""

import re

from driving import give_name
from playwright.sync_api import expect


class Botanist:
    def __init__(self, page, key, known):
        self.page, self.key, self.known = page, key, set(known)
        self.presses = 0

    def click(self, target):
        self.presses += 1
        target.focus()  # By keyboard, since a second click on one spot has to wait.
        self.page.keyboard.press("Space")

    def type(self, field, text):
        self.presses += 1 + len(text)
        field.press_sequentially(text)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def name_everything(self):
        page = self.page
        while not page.get_by_text("Every photo is done").count():
            sheet = page.locator(".sl-sheet")
            drawn = sheet.locator("[data-token]").first.get_attribute("data-token")
            self._name_sheet(sheet)
            expect(page.locator(f"[data-token='{drawn}']")).to_have_count(0)
            expect(
                page.locator(".sl-sheet").or_(page.get_by_text("Every photo is"))
            ).to_be_visible()

    def _name_sheet(self, sheet):
        labels = sheet.locator("label").all()
        truths = [self.key[label.locator("img").first.get_attribute("alt")] for label in labels]
        shown = [label.locator(".sl-likeliest").all_inner_texts() for label in labels]
        is_right = [names == [truth] for names, truth in zip(shown, truths, strict=True)]
        if any(is_right):
            self._tick(labels, is_right)
            self.click(sheet.get_by_role("button", name="Confirm the ticked"))
            return
        offered = {
            found[1]: button
            for button in sheet.locator("[data-token]").all()
            if (
                found := re.match(
                    r"Save the ticked photos as (.*)\.$", button.get_attribute("title")
                )
            )
        }
        name = max(sorted(set(truths)), key=lambda name: (truths.count(name), name in offered))
        self._tick(labels, [truth == name for truth in truths])
        if name in offered:
            self.click(offered[name])
        else:
            self.click(sheet.locator("[data-asks]"))
            self._give(name)

    def _tick(self, labels, wanted):
        for label, is_wanted in zip(labels, wanted, strict=True):
            if label.locator("input").is_checked() != is_wanted:
                self.click(label.locator("input"))

    def _give(self, name):
        """A new name is typed whole, which is free. A known one is found by its words' starts."""
        dialog, is_new = self.page.get_by_role("dialog"), name not in self.known
        text = name if is_new else " ".join(word[:2] for word in name.split()[:2])
        self.presses += 0 if is_new else len(text)
        expect(dialog.get_by_role("textbox").first).to_be_focused()
        give_name(self.page, text)
        self.page.wait_for_timeout(150)
        option = dialog.locator("label").filter(has_text=name).first
        expect(option).to_be_visible()
        if not option.locator("input").is_checked():
            self.click(option)
        self.known.add(name)
        self.click(dialog.get_by_role("button", name="Save"))
