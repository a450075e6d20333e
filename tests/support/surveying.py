"""A botanist who knows every plant, working through a survey in a browser, and counting."""

import re

from driving import give_name, idle
from playwright.sync_api import expect


class Botanist:
    def __init__(self, page, key, known):
        self.page, self.key, self.known = page, key, set(known)
        self.presses = 0

    def click(self, target):
        self.presses += 1
        target.click()

    def type(self, field, text):
        self.click(field)
        self.presses += len(text)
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
            idle(page)

    def _name_sheet(self, sheet):
        labels = sheet.locator("label").all()
        truths = [self.key[label.locator("img").get_attribute("alt")] for label in labels]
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
        for label, truth in zip(labels, truths, strict=True):
            if label.locator("input").is_checked() != (truth == name):
                self.click(label)
        if name in offered:
            self.click(offered[name])
        else:
            self.click(sheet.get_by_role("button", name="Another name"))
            self._give(name)

    def _give(self, name):
        """A new name is typed whole, which is free. A known one is found by its words' starts."""
        dialog, is_new = self.page.get_by_role("dialog"), name not in self.known
        text = name if is_new else " ".join(word[:2] for word in name.split()[:2])
        self.presses += 0 if is_new else len(text)
        expect(dialog.get_by_role("textbox")).to_be_focused()
        give_name(self.page, text)
        idle(self.page)
        option = dialog.get_by_test_id("stRadioOption").filter(has_text=name).first
        expect(option).to_be_visible()
        if not option.locator("input").is_checked():
            self.click(option)
        self.known.add(name)
        self.click(dialog.get_by_role("button", name="Save"))
