// The column that "Also show" adds to the board: declared results beside the ranking.
import { data } from "page/data.js";
import { byId, element, fill, printable } from "page/dom.js";
import * as format from "page/format.js";
import { change } from "page/state.js";

/** A key to sort by, which is lowest for the best. */
function bestFirst(valueOf, better) {
  const sign = better === "higher" ? -1 : 1;
  return (method) => (valueOf(method) === null ? null : sign * valueOf(method));
}

/** A column of declared results, which marks those that rest on failed runs. */
function results(valueOf, failed) {
  const texts = (methods) => format.column(methods.map(valueOf));
  return {
    failed,
    cells: (methods) => texts(methods).map((text, at) => format.marked(text, failed(methods[at]))),
  };
}

function metricColumn({ name, better }, k) {
  const { value, rank, failed } = data.results.means;
  const mean = (method) => value[k][method];
  // Misses on both sides of a target cancel in the mean, but not in the audit's rank.
  const hasTarget = typeof better === "number";
  return {
    id: `metric:${name}`,
    title: name,
    hasTarget,
    key: hasTarget ? (method) => rank[k][method] : bestFirst(mean, better),
    ...results(mean, (method) => failed[k][method]),
  };
}

function scoreColumns(noun) {
  const { labels = [], scores, ranks, failed } = data.results?.[noun] ?? {};
  return labels.map((name, at) => {
    const of = (values) => (method) => values[method]?.[at] ?? null;
    return {
      id: `${noun}:${name}`,
      title: name,
      key: of(ranks),
      ...results(of(scores), of(failed)),
    };
  });
}

const extras = {
  "Mean of a metric": data.metrics.map(metricColumn),
  "Score in a group": scoreColumns("group"),
  "Score in a scenario": scoreColumns("scenario"),
};

export const extraOf = ({ column }) =>
  Object.values(extras)
    .flat()
    .find(({ id }) => id === column);

export function setUpExtras() {
  const groups = Object.entries(extras).map(([title, columns]) => {
    const options = columns.map((column) => new Option(printable(column.title), column.id));
    return options.length > 0 && element("optgroup", { label: title }, options);
  });
  fill(byId("column"), new Option("Nothing more", ""), groups);
  byId("column").parentElement.hidden = !data.results;
  byId("column").addEventListener("change", ({ target }) => change({ column: target.value }));
}
