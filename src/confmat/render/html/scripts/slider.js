// All views have the same stops, and share where the reader has put the slider. Stop 0 flags nothing.
let setting = null;

function setUpSlider(view, slider) {
  const [range, typed, status, reset, none, atStart] = ["[type=range]", ".typed", ".slider .status", ".reset", ".none", ".at-start"].map((selector) => view.querySelector(selector));
  const last = Number(range.max);
  const listeners = [];
  const textAt = (stop) => (stop === setting.stop ? setting.text : item(slider.texts, stop));

  function show() {
    const { stop, text, message } = setting;
    range.value = last - stop;
    range.setAttribute("aria-valuetext", text || "Nothing is flagged");
    typed.value = text;
    status.textContent = message;
    atStart.hidden = stop !== slider.start;
    for (const each of view.querySelectorAll(".threshold")) each.textContent = text;
    for (const each of view.querySelectorAll(".flagging")) each.hidden = !text;
    for (const each of view.querySelectorAll(".idle")) each.hidden = Boolean(text);
    for (const each of view.querySelectorAll("[data-text]")) each.textContent = item(each.dataset.text, stop);
    for (const each of view.querySelectorAll("[data-style]")) each.className = item(each.dataset.style, stop);
    for (const listener of listeners) listener();
  }

  function moveTo(stop, text = item(slider.texts, stop), message = "") {
    setting = { stop, text, message };
    show();
  }

  // The page holds no rows, so a number that lies between two stops has no figures of its own.
  function type() {
    if (typed.value === setting.text) return;
    const given = typed.value.trim().replace("−", "-");
    const hasThousands = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(given); // as the charts write them
    const text = given.replaceAll(",", hasThousands ? "" : ".");
    const value = text ? Number(text) : NaN;
    if (!Number.isFinite(value)) return moveTo(setting.stop, setting.text, "Type a number, such as the threshold shown.");
    const distances = Array.from({ length: last + 1 }, (_, stop) => {
      const [below, highest] = [slider.below, slider.highest].map((list) => Number(item(list, stop)));
      return value <= below ? below - value : value > highest ? value - highest : -1;
    });
    const least = Math.min(...distances);
    const stop = distances.indexOf(least);
    if (least < 0) return moveTo(stop, text);
    moveTo(stop, undefined, `This page holds ${grouped(last)} thresholds, and ${text} is not among them. It shows the nearest.`);
  }

  range.addEventListener("input", () => moveTo(last - range.valueAsNumber));
  typed.addEventListener("change", type);
  typed.addEventListener("keydown", (event) => event.key === "Enter" && type());
  reset.addEventListener("click", () => moveTo(slider.start));
  none.addEventListener("click", () => moveTo(0));
  if (setting) show();
  else moveTo(slider.start);
  return { show, moveTo, textAt, stop: () => setting.stop, onMove: (listener) => listeners.push(listener) };
}
