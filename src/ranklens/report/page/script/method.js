// What the audit found for a method: its ranges, its standing and its measurements.
import { data } from "page/data.js";
import { element, label, methodName, note } from "page/dom.js";
import * as format from "page/format.js";
import { each, pagedTable, table } from "page/table.js";

/** One row for each fact, and one column for each chosen method. */
export function methodFacts(view) {
  const place =
    ({ ranks, scores }) =>
    (method) =>
      `${format.rank(ranks[method])} (${format.number(scores[method], 6)})`;
  const score = view.ranking?.standIn?.title.toLowerCase() ?? "score";
  const facts = [
    view.changed && view.ranking && { title: `Rank (${score}) now`, text: place(view.ranking) },
    { title: `Declared rank (${data.scoreTitle.toLowerCase()})`, text: place(data.declared) },
    ...(data.votes?.columns ?? []).map(([title, texts]) => ({ title, text: (at) => texts[at] })),
    ...data.facts
      .filter(({ ends }) => view.chosen.some((method) => ends[method]))
      .map((fact) => ({ ...fact, text: (method) => format.span(fact.ends[method]) })),
  ].filter(Boolean);
  const describe = ({ title, meaning }) => [
    title,
    meaning && element("small", { className: "optional" }, meaning),
  ];
  const columns = [
    { title: "", className: "text", cells: each(describe) },
    ...view.chosen.map((method) => ({
      title: view.chosen.length > 1 && methodName(method),
      cells: each((fact) => fact.text(method)),
    })),
  ];
  return element("div", { className: "facts" }, table(columns, facts));
}

export function methodResults(method) {
  const { cells, key, failedKey } = data.results;
  const { labels, scores, ranks, failed } = data.results.scenario;
  const columns = [
    { title: "Scenario", className: "text", cells: each((s) => label(labels[s])) },
    { title: "Rank", cells: each((s) => format.rank(ranks[method][s])) },
    {
      title: "Score",
      cells: each((s) => format.marked(format.number(scores[method][s]), failed[method][s])),
    },
    ...data.metrics.map(({ name, direction }, k) => ({
      title: [label(name), element("small", {}, direction)],
      cells: each((s) => cells[k][method][s]),
    })),
  ];
  return [
    element("h4", {}, "Results in each scenario, as declared"),
    pagedTable("results", columns, [...labels.keys()]),
    note(
      key,
      failed[method].some(Boolean) && !key.includes(failedKey) && ` ${failedKey}`,
      " Choose a second method to compare the two.",
    ),
  ];
}
