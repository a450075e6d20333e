// Streamlit ties a heading's level to its size. A page whose headings are all small would skip
// level 2, so screen readers are told that each stands one higher.

function closeTheGap() {
  const skipped = document.querySelector("h2") ? 0 : 1;
  for (const heading of document.querySelectorAll("h3, h4")) {
    const level = String(Number(heading.tagName[1]) - skipped);
    if (heading.ariaLevel !== level) heading.ariaLevel = level;
  }
}

// A slider's new frame takes the attribute off a heading that it keeps.
const changes = { childList: true, subtree: true, attributeFilter: ["aria-level"] };
new MutationObserver(closeTheGap).observe(document.body, changes);
closeTheGap();
