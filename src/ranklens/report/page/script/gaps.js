// The gap between two methods in each scenario, or in each group.
import { data } from "page/data.js";
import { element, label, methodName, note } from "page/dom.js";
import * as format from "page/format.js";
import { asScore, countedUnder, difference, hasTerms, lossIn } from "page/sums.js";
import { each, pagedTable } from "page/table.js";

const ALL_FAILED = 2;

/** The two scores, the first method's lead, and its `side`: 1 if ahead, 0 if level, else -1. */
function declaredGap(pair, parts, at) {
  const scores = pair.map((method) => parts.scores[method][at]);
  const side = Math.sign(parts.ranks[pair[1]][at] - parts.ranks[pair[0]][at]);
  const lead = data.results.better === "higher" ? scores[0] - scores[1] : scores[1] - scores[0];
  return { scores, side, lead: side === 0 ? 0 : lead };
}

function reweighedGap(pair, s, counted) {
  const [first, second] = pair.map((method) => lossIn(method, "scenario", s, counted));
  const lead = difference(second, first);
  return { scores: [first, second].map(asScore), side: Math.sign(lead), lead };
}

/** The parts that have weight, and a score for both. `counted` has the reader's metric weights. */
function gapsOf(pair, parts, counted) {
  const compared = (at) =>
    parts.weights[at] > 0 && pair.every((method) => parts.scores[method][at] !== null);
  const rows = [...parts.labels.keys()].filter(compared).map((at) => {
    const failed = pair.map((method) => parts.failed[method][at]);
    const declared = declaredGap(pair, parts, at);
    const gap = counted ? reweighedGap(pair, at, counted) : declared;
    // The audit ranks a method whose runs all failed last, whatever it filled in for them.
    const side = failed.includes(ALL_FAILED) ? declared.side : gap.side;
    return { ...gap, side, failed, name: parts.labels[at], weight: parts.weights[at] };
  });
  return rows.sort((a, b) => Math.abs(b.lead) - Math.abs(a.lead));
}

function gapBar(lead, widest, pair) {
  const bar = element("i", { className: lead > 0 ? "ahead" : "behind" });
  bar.style.width = `${(50 * Math.abs(lead)) / (widest || 1)}%`;
  bar.style.background = data.colours[pair[lead > 0 ? 0 : 1]];
  return element("div", {}, bar);
}

function scoreCell({ scores, failed }, which) {
  const text = format.marked(format.number(scores[which]), failed[which]);
  return [text, failed[which] === ALL_FAILED && element("small", {}, "failed")];
}

function columnsOf(pair, rows, title) {
  const widest = rows.reduce((most, row) => Math.max(most, Math.abs(row.lead)), 0);
  const lead = (row) => format.marked(format.number(row.lead, 3), row.failed.some(Boolean));
  const weights = rows.map((row) => format.percent(row.weight));
  return [
    { title, className: "text", cells: each((row) => label(row.name)) },
    new Set(weights).size > 1 && {
      title: "Declared weight",
      className: "number optional",
      cells: each((row) => format.percent(row.weight)),
    },
    { title: "Lead", cells: each(lead) },
    { title: "", className: "gap optional", cells: each((row) => gapBar(row.lead, widest, pair)) },
    ...pair.map((method, which) => ({
      title: methodName(method),
      cells: each((row) => scoreCell(row, which)),
    })),
  ].filter(Boolean);
}

function gapTable(pair, rows, { title, basis, prefix }) {
  const where = (side) => format.count(rows.filter((row) => row.side === side).length);
  const tally = ` is ahead in ${where(1)}, level in ${where(0)} and behind in ${where(-1)}.`;
  const failures = rows.flatMap((row) => row.failed);
  return [
    element("h4", {}, `The gap in each ${title.toLowerCase()}, ${basis}`),
    element("p", { id: `${prefix}tally` }, label(data.methods[pair[0]]), tally),
    pagedTable(`${prefix}gaps`, columnsOf(pair, rows, title), rows),
    note(
      "The widest gaps come first. ",
      failures.some(Boolean) && `${data.results.failedKey} `,
      failures.includes(ALL_FAILED) && "A method that failed is behind any that did not.",
    ),
  ];
}

export function gapTables(pair, view) {
  const { group, scenario } = data.results;
  const reweighed = view.summed && view.moved.includes("metric") && pair.every(hasTerms);
  const byScenario = gapsOf(pair, scenario, reweighed && countedUnder(view.weights));
  const basis = reweighed ? "under your metric weights" : "as declared";
  const ofGroups = { title: "Group", basis: "as declared", prefix: "group-" };
  return [
    group && gapTable(pair, gapsOf(pair, group), ofGroups),
    gapTable(pair, byScenario, { title: "Scenario", basis, prefix: "" }),
  ];
}
