// The name box is for typing at once. The style sheet gives it an animation, to say that it is there.
document.addEventListener("animationstart", ({ animationName, target }) => {
  if (animationName === "sl-arrived") target.focus();
});
document.addEventListener("keydown", ({ key, target, isComposing }) => {
  const save = key === "Enter" && !isComposing && target.matches?.("input") &&
    target.closest("[role=dialog]")?.querySelector(".st-key-name-box button[kind=primary]");
  if (save) {
    save.focus();
    save.click();
  }
});
