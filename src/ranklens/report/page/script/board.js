// The table of every method, to search, sort and choose from.
import { data } from "page/data.js";
import { button, byId, element, fill, label, methodName, note, printable } from "page/dom.js";
import * as format from "page/format.js";
import { change, state } from "page/state.js";
import { each, paged, table } from "page/table.js";

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const searchable = data.methods.map((name) => folded(printable(name)));
const alphabetical = new Intl.Collator("en", { numeric: true }).compare;
const asIsBetter = (better) => (better === "higher" ? -1 : 1);

/** A column of numbers. It sorts by `key`, which is lowest for the best. */
function numbers(id, title, valueOf, better) {
  const key = (method) => (valueOf(method) === null ? null : asIsBetter(better) * valueOf(method));
  return { id, title, key, cells: (methods) => format.column(methods.map(valueOf)) };
}

// The declared results that can be shown beside the ranking.
const extras = {
  "Mean of a metric": data.metrics.map(({ name, better }, k) =>
    numbers(`metric:${name}`, name, (method) => data.results.means[k][method], better),
  ),
  "Score in a scenario": data.scenarios.map((name, s) => {
    const score = (method) => data.results.scores[method]?.[s] ?? null;
    return numbers(`scenario:${name}`, name, score, data.results.better);
  }),
};

function choose(name, chosen) {
  const others = state.method.filter((other) => other !== name);
  // A third choice replaces the second, so that one method can be compared with many in turn.
  change({ method: chosen ? [...others.slice(0, 1), name] : others });
}

function choice(method, view) {
  const box = element("input", {
    type: "checkbox",
    key: `method ${method}`,
    checked: view.chosen.includes(method),
    onchange: () => choose(data.methods[method], box.checked),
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

function columnsOf(view) {
  const rankOf = (method) => view.ranking?.ranks[method] ?? null;
  const scoreOf = (method) => view.ranking?.scores[method] ?? null;
  const declaredRank = (method) => data.declared.ranks[method];
  const ranks = (id, title, key) => ({ id, title, key, cells: each((m) => format.rank(key(m))) });
  const extra = Object.values(extras)
    .flat()
    .find(({ id }) => id === view.state.column);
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
    ranks("rank", "Rank", rankOf),
    { id: "method", title: "Method", className: "text", cells: each((m) => choice(m, view)) },
    {
      id: "score",
      title: view.ranking?.standIn?.title ?? "Score",
      key: rankOf,
      cells: (methods) =>
        format
          .column(methods.map(scoreOf))
          .map((text, row) => scoreCell(methods[row], text, view.ranking)),
    },
    // The ranges were found for the declared ranking, so they go when that does.
    ...(view.changed ? [ranks("declared", "Declared rank", declaredRank)] : ranges),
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
    title: button(label(column.title), () => change({ sort, page: "" }), properties),
    sorted: active ? ["ascending", "descending"][Number(reversed)] : null,
  };
}

function notes(view, shown) {
  const ranked = view.ranking?.ranks.filter((rank) => rank !== null).length;
  const standIn = view.ranking?.standIn;
  return [
    standIn &&
      `Under other weights the page shows ${standIn.own}, which orders the methods as ${standIn.declared} does. The command gives ${standIn.declared}. `,
    view.ranking && `${view.ranking.better === "lower" ? "Lower" : "Higher"} scores are better. `,
    ranked < data.methods.length &&
      `Only ${format.count(ranked)} methods are ranked again here. The command ranks them all. `,
    shown.some((method) => data.incomplete[method]) &&
      "A tag marks a method that lacks some results or runs. ",
    view.changed && view.state.column && "The added column is as declared.",
  ];
}

export function setUpBoard() {
  byId("search").addEventListener("input", ({ target }) => {
    change({ search: target.value, page: "" }, { amend: state.search !== "" });
  });
  const groups = Object.entries(extras).map(([title, columns]) => {
    const options = columns.map((column) => new Option(printable(column.title), column.id));
    return element("optgroup", { label: title }, options);
  });
  fill(byId("column"), new Option("Nothing more", ""), groups);
  byId("column").addEventListener("change", ({ target }) => change({ column: target.value }));
}

export function drawBoard(view) {
  const { search, sort, column, page } = view.state;
  byId("search").value = search;
  byId("column").value = column;

  const words = folded(search).split(/\s+/);
  const found = [...data.methods.keys()].filter((method) =>
    words.every((word) => searchable[method].includes(word)),
  );
  const columns = columnsOf(view);
  const reversed = sort.startsWith("-");
  const active = columns.find(({ id }) => id === sort.slice(Number(reversed))) ?? columns[0];
  const turnTo = (to) => change({ page: to > 0 ? String(to + 1) : "" }, { amend: true });
  const wanted = Math.max(0, Number.parseInt(page) - 1) || 0;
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
