// The table of every method, to search, sort and choose from.
import { data } from "page/data.js";
import { button, byId, element, fill, label, methodName, note } from "page/dom.js";
import { extraOf } from "page/extras.js";
import * as format from "page/format.js";
import { rankCell } from "page/neighbours.js";
import { finder } from "page/search.js";
import { change, fromRow, state } from "page/state.js";
import { each, paged, table } from "page/table.js";

const find = finder(data.methods);
const alphabetical = new Intl.Collator("en", { numeric: true }).compare;

function choose(method, isChosen, view) {
  const others = view.chosen.filter((other) => other !== method);
  // A third choice replaces the second, so that one method can be compared with many in turn.
  const chosen = isChosen ? [...others.slice(0, 1), method] : others;
  change({ method: chosen.map((one) => data.methods[one]) });
}

function choice(method, view) {
  const box = element("input", {
    type: "checkbox",
    key: `method ${method}`,
    checked: view.chosen.includes(method),
    onchange: () => choose(method, box.checked, view),
  });
  const tag =
    data.incomplete[method] &&
    element("span", { className: "incomplete" }, data.incomplete[method]);
  return element(
    "div",
    { className: "tagged" },
    element("label", { className: "choice" }, box, methodName(method)),
    tag,
  );
}

function scoreCell(method, text, ranking) {
  return element("data", { value: ranking?.scores[method] ?? "" }, text);
}

/** A key to sort by, which is lowest for the text that starts with the largest number. */
function leadingNumber(text) {
  const number = Number.parseFloat(text.replaceAll(",", ""));
  return Number.isNaN(number) ? null : -number;
}

function columnsOf(view) {
  const rankOf = (method) => view.ranking?.ranks[method] ?? null;
  const scoreOf = (method) => view.ranking?.scores[method] ?? null;
  const declaredRank = (method) => data.declared.ranks[method];
  const asDeclared = {
    id: "declared",
    title: "Declared rank",
    key: declaredRank,
    cells: each((method) => format.rank(declaredRank(method))),
  };
  const extra = extraOf(view.state);
  const ranges = data.facts
    .filter((fact) => fact.listed)
    .map(({ title, ends }) => ({
      id: title,
      title,
      className: "number optional",
      key: (method) => ends[method]?.[1] ?? null,
      cells: each((method) => format.span(ends[method])),
    }));
  return [
    { id: "rank", title: "Rank", key: rankOf, cells: each((m) => rankCell(m, view)) },
    { id: "method", title: "Method", className: "text", cells: each((m) => choice(m, view)) },
    {
      id: "score",
      title: view.ranking?.standIn?.title ?? data.scoreTitle,
      key: rankOf,
      cells: (methods) =>
        format
          .column(methods.map(scoreOf))
          .map((text, row) => scoreCell(methods[row], text, view.ranking)),
    },
    ...(data.votes?.columns ?? []).map(([title, texts]) => ({
      id: title,
      title,
      className: "number optional",
      key: (method) => leadingNumber(texts[method]),
      cells: each((method) => texts[method]),
    })),
    // The ranges were found for the declared ranking, so they go when that does.
    ...(view.changed ? [asDeclared] : ranges),
    ...(extra ? [extra] : []),
  ];
}

/** Methods without a value come last in either direction. */
function sorted(methods, column, reversed) {
  const direction = reversed ? -1 : 1;
  if (!column.key) {
    return methods.toSorted((a, b) => direction * alphabetical(data.methods[a], data.methods[b]));
  }
  const keys = data.methods.map((_, method) => column.key(method));
  const known = methods.filter((method) => keys[method] !== null);
  known.sort((a, b) => direction * (keys[a] - keys[b]));
  return [...known, ...methods.filter((method) => keys[method] === null)];
}

function sortable(column, active, reversed) {
  const sort = active && !reversed ? `-${column.id}` : column.id;
  const properties = { className: "sort", key: `sort ${column.id}` };
  return {
    ...column,
    title: button(label(column.title), () => change({ sort, from: "" }), properties),
    sorted: active ? ["ascending", "descending"][Number(reversed)] : null,
  };
}

function notes(view, shown) {
  const ranked = view.ranking?.ranks.filter((rank) => rank !== null).length;
  const standIn = view.ranking?.standIn;
  const extra = extraOf(view.state);
  return [
    standIn &&
      `Under other weights the page shows ${standIn.own}, which orders the methods as ${standIn.declared} does. The command gives ${standIn.declared}. `,
    view.ranking && `${view.ranking.better === "lower" ? "Lower" : "Higher"} scores are better. `,
    ranked < data.methods.length &&
      `Only ${format.count(ranked)} methods are ranked again here. The command ranks them all. `,
    shown.some((method) => data.incomplete[method]) && `A tag marks ${data.tagged}. `,
    extra && shown.some(extra.failed) && `${data.results.failedKey} `,
    extra?.hasTarget && "The added column sorts by how far each scenario misses the target. ",
    extra && view.changed && "The added column is as declared. ",
    view.state.search && "Select a rank to see its neighbours.",
  ];
}

export function setUpBoard() {
  byId("search").addEventListener("input", ({ target }) => {
    change({ search: target.value, from: "" }, { amend: state.search !== "" });
  });
}

export function drawBoard(view) {
  const { search, sort, column, from } = view.state;
  byId("search").value = search;
  byId("column").value = column;

  const found = find(search);
  const columns = columnsOf(view);
  const reversed = sort.startsWith("-");
  const active = columns.find(({ id }) => id === sort.slice(Number(reversed))) ?? columns[0];
  const turnTo = (to) => change({ from: fromRow(to) }, { amend: true });
  const wanted = Math.max(0, Number.parseInt(from) - 1) || 0;
  const { shown, pager } = paged("board", sorted(found, active, reversed), wanted, turnTo);
  fill(
    byId("live-ranking"),
    table(
      columns.map((one) => sortable(one, one === active, reversed)),
      shown,
    ),
    pager,
    note(found.length > 0 ? notes(view, shown) : "No method has that in its name."),
  );
}
