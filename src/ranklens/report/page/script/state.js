// What the reader has done, kept in the address's fragment so that it survives and can be shared:
//
//   #explore&method=A&without=scenario:small&weight=0.3@metric:error
//
// The first word is the section in view. The rest name labels, never positions.

const INITIAL = {
  search: "",
  // A column's id, with a minus in front for the reverse order.
  sort: "",
  column: "",
  // The first row on show, from 1.
  from: "",
  method: [],
  recipe: "",
  witness: "",
  without: [],
  // Each is "share@level", after a tilde unless it was typed. They apply in order.
  weight: [],
};

/** The part of the state that gives the declared ranking. */
export const DECLARED = { recipe: "", witness: "", without: [], weight: [] };

/** The value of `from` for a row that counts from 0. */
export const fromRow = (row) => (row > 0 ? String(row + 1) : "");

let redraw;
export let state = fromAddress();

function fromAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const value = (name) => (Array.isArray(INITIAL[name]) ? given.getAll(name) : given.get(name));
  return Object.fromEntries(Object.keys(INITIAL).map((name) => [name, value(name) ?? ""]));
}

export const sectionInAddress = () => location.hash.slice(1).split("&")[0];

/** This page's address, with the state and this section in view. */
export function address(section) {
  const pairs = Object.entries(state).flatMap(([name, values]) =>
    [values]
      .flat()
      .filter(Boolean)
      .map((value) => [name, value]),
  );
  const settings = String(new URLSearchParams(pairs)).replace(/%3A|%40|%7E/g, decodeURIComponent);
  const url = new URL(location.href);
  url.hash = settings ? `${section}&${settings}` : section;
  return url.href;
}

/** Show a change that is still under way, such as a drag, and leave the address alone. */
export function preview(changes) {
  state = { ...state, ...changes };
  redraw();
}

/** Make a change. Back undoes it, unless it only amends the one before. */
export function change(changes, { amend = false } = {}) {
  // Leaving a field makes its preview a change. A redraw then would replace what is being clicked.
  if (JSON.stringify({ ...state, ...changes }) !== JSON.stringify(state)) preview(changes);
  const url = address("explore");
  if (url !== location.href) history[amend ? "replaceState" : "pushState"](null, "", url);
}

/** Return to the state in the address, which drops any preview. */
export const restore = () => preview(fromAddress());

export function watch(draw) {
  redraw = draw;
  addEventListener("popstate", restore);
  redraw();
}
