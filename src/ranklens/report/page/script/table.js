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

/** The rows on a page, which counts from 0, and the buttons that turn it. */
export function paged(name, rows, wanted, turnTo) {
  const last = Math.max(0, Math.ceil(rows.length / PAGE) - 1);
  const page = Math.min(wanted, last);
  const shown = rows.slice(page * PAGE, (page + 1) * PAGE);
  const turn = (text, to) =>
    button(text, () => turnTo(to), { key: `${name} ${text}`, disabled: to < 0 || to > last });
  const place = `${count(page * PAGE + 1)}–${count(page * PAGE + shown.length)} of ${count(rows.length)}`;
  const buttons = [turn("Previous", page - 1), element("span", {}, place), turn("Next", page + 1)];
  return { shown, pager: last > 0 && element("div", { className: "pager" }, buttons) };
}

// The page that each table of detail is on, which outlasts the table when that is redrawn.
const pages = new Map();

/** A table of detail, which turns its own pages. */
export function pagedTable(name, columns, rows) {
  const holder = element("div", { id: name });
  function show(page) {
    pages.set(name, page);
    const { shown, pager } = paged(name, rows, page, (to) => keepingFocus(() => show(to)));
    fill(holder, table(columns, shown), pager);
  }
  show(pages.get(name) ?? 0);
  return holder;
}
