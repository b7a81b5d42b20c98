// Tables that show one page of their rows at a time.
import { button, element, fill, keepingFocus } from "page/dom.js";
import { count } from "page/format.js";

export const PAGE = 15;

/**
 * A column has a `title`, and `cells`, which turns the rows on show into their contents.
 * It holds numbers unless it has a `className`.
 */
export function table(columns, rows) {
  const cell = (tag, { className = "number" }, content, properties) =>
    element(tag, { className, ...properties }, content);
  const contents = columns.map((column) => column.cells(rows));
  const heads = columns.map((column) =>
    cell("th", column, column.title, { scope: "col", ariaSort: column.sorted }),
  );
  const lines = rows.map((_, row) =>
    element(
      "tr",
      {},
      columns.map((column, index) => cell("td", column, contents[index][row])),
    ),
  );
  const parts = [element("thead", {}, element("tr", {}, heads)), element("tbody", {}, lines)];
  return element("div", { className: "scroll" }, element("table", {}, parts));
}

/** For a column whose cells each depend on their own row alone. */
export const each = (content) => (rows) => rows.map((row) => content(row));

/** A page of rows that begins at `wanted`, which counts from 0, and the buttons that turn it. */
export function paged(name, rows, wanted, turnTo) {
  const first = wanted < rows.length ? wanted : Math.max(0, rows.length - PAGE);
  const shown = rows.slice(first, first + PAGE);
  const end = first + shown.length;
  const turn = (text, to, disabled) =>
    button(text, () => turnTo(to), { key: `${name} ${text}`, disabled });
  const buttons = [
    turn("Previous", Math.max(0, first - PAGE), first === 0),
    element("span", {}, `${count(first + 1)}–${count(end)} of ${count(rows.length)}`),
    turn("Next", end, end === rows.length),
  ];
  const pager = shown.length < rows.length && element("div", { className: "pager" }, buttons);
  return { shown, pager };
}

// The row that each table of detail begins at, which outlasts the table when that is redrawn.
const firstRows = new Map();

export const turnAllToStart = () => firstRows.clear();

/** A table of detail, which turns its own pages. */
export function pagedTable(name, columns, rows) {
  const holder = element("div", { id: name });
  function show(first) {
    firstRows.set(name, first);
    const { shown, pager } = paged(name, rows, first, (to) => keepingFocus(() => show(to)));
    fill(holder, table(columns, shown), pager);
  }
  show(firstRows.get(name) ?? 0);
  return holder;
}
