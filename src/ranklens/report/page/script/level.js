// The control of one level: a box to include it, its weight to type, and a slider.
import { data } from "page/data.js";
import { element, label, printable } from "page/dom.js";
import { percentage } from "page/format.js";
import { change, preview, restore, state } from "page/state.js";
import { shareOf, withSetting } from "page/weights.js";

const setting = (level, share, typed) => ({
  weight: withSetting(state.weight, { level, share, typed }),
});

function includeBox(level) {
  const box = element("input", { type: "checkbox" });
  box.addEventListener("change", () => {
    const others = state.without.filter((id) => id !== level.id);
    change({ without: box.checked ? others : [...others, level.id] });
  });
  return box;
}

/** It applies with each key, so that leaving the field moves nothing from under the pointer. */
function typedWeight(level, name) {
  const field = element("input", { type: "number", min: 0, max: 100, step: "any", required: true });
  field.ariaLabel = `${name}, in percent`;
  let typing = false;
  let inForce = "";
  field.addEventListener("input", () => {
    typing = true;
    if (field.validity.valid) preview(setting(level, field.valueAsNumber / 100, true));
    else restore();
  });
  function finish() {
    if (!typing) return;
    typing = false;
    if (!field.validity.valid) return;
    change({});
    field.value = inForce;
  }
  field.addEventListener("blur", finish);
  field.addEventListener("change", () => {
    finish();
    field.reportValidity();
  });
  function show(percent) {
    inForce = percent;
    if (!typing) field.value = percent;
  }
  return { field, show };
}

function slider(level, name) {
  const range = element("input", { type: "range", min: 0, max: 1, step: "any", ariaLabel: name });
  // How the slider is being moved: by "pointer", by a "key" that may be "held", or by a "scroll".
  // A touch moves the thumb at once, so that is undone if the browser then takes it for a scroll.
  let means = "pointer";
  range.addEventListener("pointerdown", () => (means = "pointer"));
  range.addEventListener("keydown", ({ repeat }) => (means = repeat ? "held" : "key"));
  range.addEventListener("pointercancel", () => {
    means = "scroll";
    restore();
  });
  const move = (apply) => () => {
    if (means === "scroll") restore();
    else apply(setting(level, range.valueAsNumber, false), { amend: means === "held" });
  };
  range.addEventListener("input", move(preview));
  range.addEventListener("change", move(change));
  return range;
}

export function levelControl(set, level) {
  const name = `${set.title}: ${printable(level.name)}`;
  const box = includeBox(level);
  const { field, show } = typedWeight(level, name);
  const range = data.axes[level.axis].summed ? slider(level, name) : null;
  box.ariaLabel = `Include ${name}`;

  /** `out` has the indices that are left out, by this level or by any other. */
  function draw(view, out) {
    const gone = level.members.every((index) => out.has(index));
    const share = view.weights[level.axis] ? shareOf(level, view.weights) : 0;
    // A recipe that has weights of its own for this axis does not use the declared ones.
    const replaced = view.recipe?.choice === `${level.axis}_weights`;
    box.checked = !gone;
    box.disabled = replaced || (gone && !view.state.without.includes(level.id));
    show(replaced ? "" : percentage(share));
    field.disabled = replaced || gone;
    if (range) Object.assign(range, { value: share, disabled: field.disabled });
  }

  const title = element("label", { className: "choice" }, box, label(level.name));
  const typed = element("span", {}, field, "%");
  return { row: element("div", { className: "level" }, title, typed, range), draw };
}
