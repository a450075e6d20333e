// Streamlit keeps only a widget's latest value, so each press is sent again until the server
// has acted on it.
export default function ({ data, parentElement, setStateValue }) {
  const relay = (parentElement.relay ??= { waiting: [] });
  relay.waiting = relay.waiting.filter(([time]) => time > data.last);
  document.removeEventListener("click", relay.listener);
  relay.listener = ({ target }) => {
    const button = target.closest(".sl-buttons button");
    if (button) {
      const time = Math.max(Date.now(), (relay.waiting.at(-1)?.[0] ?? data.last) + 1);
      relay.waiting = [...relay.waiting, [time, button.dataset.action, Number(button.dataset.row)]];
      setStateValue("presses", relay.waiting);
    }
  };
  document.addEventListener("click", relay.listener);
  // The style sheet hides the buttons until they work.
  const mark = (relay.mark ??= `sl-listening-${Date.now()}`);
  document.body.classList.add(mark);
  return () => {
    document.removeEventListener("click", relay.listener);
    document.body.classList.remove(mark);
  };
}
