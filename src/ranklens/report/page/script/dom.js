// Building elements. Labels reach the page only as text nodes.
import { data } from "page/data.js";

const spelt = new Map(data.spelt);

export const byId = (id) => document.getElementById(id);
export const byKey = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

/** An element. Children that are null or false are skipped, and `key` keeps the focus on it. */
export function element(tag, { key, ...properties } = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  if (key) made.dataset.key = key;
  fill(made, ...children);
  return made;
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter((each) => each || each === 0));
}

/** Redraw, and give the focus back to the control that replaces the one that had it. */
export function keepingFocus(redraw) {
  const key = document.activeElement?.dataset.key;
  redraw();
  const control = key && byKey(key);
  // At the last page Next is disabled, so Previous takes over.
  const able = control?.disabled ? control.parentElement.querySelector(":enabled") : control;
  if (able) able.focus({ preventScroll: true });
}

/** Scroll to a part of the page, and let the keyboard go on from there. */
export function goTo(part) {
  part.tabIndex = -1;
  part.focus({ preventScroll: true });
  part.scrollIntoView();
}

export const printable = (text) => spelt.get(text) ?? text;

/** A user's label. It is isolated, in case it reads from right to left, and wraps at separators. */
export function label(text) {
  const parts = printable(text).split(/(?<=[_/])(?=\w)|(?<=\.)(?=\p{L})/u);
  return element(
    "bdi",
    {},
    parts.map((part, index) => [index > 0 && element("wbr"), part]),
  );
}

export function methodName(method) {
  const name = element("span", { className: "method" }, label(data.methods[method]));
  name.style.setProperty("--colour", data.colours[method]);
  return name;
}

/** Some methods as "A, B, C and 12 more". */
export function listing(methods, most = 4) {
  const names = methods.slice(0, most).map((method) => label(data.methods[method]));
  const rest = methods.length - names.length;
  return [names.map((name, index) => [index > 0 && ", ", name]), rest > 0 && ` and ${rest} more`];
}

export const note = (...children) => element("p", { className: "note" }, children);

export const button = (text, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, text);
