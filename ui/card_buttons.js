// Streamlit keeps only a widget's latest value, so each press is sent again until the server
// has acted on it. The state is the module's, because Streamlit may mount the widget anew, and
// may run an earlier mount's clean-up after a later mount.
let waiting = [];
let last = 0;
let mount, send;

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".sl-buttons button");
  if (button) {
    last = Math.max(Date.now(), last + 1);
    waiting = [...waiting, [last, button.dataset.action, Number(button.dataset.row)]];
    send("presses", waiting);
  }
});

export default function ({ data, key, setStateValue }) {
  last = Math.max(last, data.last);
  waiting = waiting.filter(([time]) => time > data.last);
  send = setStateValue;
  if (key !== mount && waiting.length) {
    send("presses", waiting);
  }
  mount = key;
  document.body.style.setProperty("--sl-buttons", "visible");
}
