// The ways to a place far down the board: from a method's rank, or from a typed one.
import { data } from "page/data.js";
import { button, byId, byKey } from "page/dom.js";
import * as format from "page/format.js";
import { change, fromRow, state } from "page/state.js";
import { PAGE } from "page/table.js";
import { viewOf } from "page/view.js";

/** Show the whole board in order, with the first method that `isWanted` in the middle. */
function showNeighbours(isWanted, view) {
  const place = (method) => view.ranking?.ranks[method] ?? data.methods.length + 1;
  const order = [...data.methods.keys()].sort((a, b) => place(a) - place(b));
  const method = order.find((one) => isWanted(one, place(one))) ?? order.at(-1);
  change({ search: "", sort: "", from: fromRow(order.indexOf(method) - Math.floor(PAGE / 2)) });
  byKey(`method ${method}`).focus();
}

/** Where a search or a sort hides a method's neighbours, its rank leads to them. */
export function rankCell(method, view) {
  const text = format.rank(view.ranking?.ranks[method] ?? null);
  if (!view.state.search && !view.state.sort) return text;
  const show = () => showNeighbours((other) => other === method, view);
  return button(text, show, { className: "link", title: "Show its neighbours" });
}

export function setUpNeighbours() {
  const form = byId("to-rank");
  form.hidden = data.methods.length <= PAGE;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    showNeighbours((_, rank) => rank >= form.elements.rank.valueAsNumber, viewOf(state));
  });
}
