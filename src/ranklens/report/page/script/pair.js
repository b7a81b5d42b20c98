// Two methods side by side: their gap in each scenario, and the weights at which they swap.
import { data } from "page/data.js";
import { button, element, label, methodName, note } from "page/dom.js";
import * as format from "page/format.js";
import { change, state } from "page/state.js";
import { asScore, countedUnder, hasTerms, lossIn } from "page/sums.js";
import { swapsIn } from "page/swaps.js";
import { each, pagedTable } from "page/table.js";
import { leftOut, sets } from "page/weights.js";

const distance = ({ share, swap }) => Math.abs(swap - share);

/** Each scenario's scores, and the first method's lead. They follow the reader's metric weights. */
function gapsOf(pair, view) {
  const { scores, ranks, better } = data.results;
  const reweighed = view.summed && view.moved.includes("metric") && pair.every(hasTerms);
  const counted = reweighed && countedUnder(view.weights);
  const scoreIn = (method, s) =>
    reweighed ? asScore(lossIn(method, "scenario", s, counted).loss) : scores[method][s];
  const rows = [...data.scenarios.keys()]
    .filter((s) => pair.every((method) => scores[method][s] !== null))
    .map((s) => {
      const [first, second] = pair.map((method) => scoreIn(method, s));
      const tied = !reweighed && ranks[pair[0]][s] === ranks[pair[1]][s];
      const lead = better === "higher" ? first - second : second - first;
      return { name: data.scenarios[s], scores: [first, second], lead: tied ? 0 : lead };
    });
  return { rows: rows.sort((a, b) => Math.abs(b.lead) - Math.abs(a.lead)), reweighed };
}

function gapBar(lead, widest, pair) {
  const bar = element("i", { className: lead > 0 ? "ahead" : "behind" });
  bar.style.width = `${(50 * Math.abs(lead)) / (widest || 1)}%`;
  bar.style.background = data.colours[pair[lead > 0 ? 0 : 1]];
  return element("div", {}, bar);
}

function gapTable(pair, view) {
  const { rows, reweighed } = gapsOf(pair, view);
  const widest = rows.reduce((most, row) => Math.max(most, Math.abs(row.lead)), 0);
  const where = (sign) => format.count(rows.filter((row) => Math.sign(row.lead) === sign).length);
  const columns = [
    { title: "Scenario", className: "text", cells: each((row) => label(row.name)) },
    { title: "Lead", cells: each((row) => format.number(row.lead, 3)) },
    { title: "", className: "gap optional", cells: each((row) => gapBar(row.lead, widest, pair)) },
    ...pair.map((method, side) => ({
      title: methodName(method),
      cells: each((row) => format.number(row.scores[side])),
    })),
  ];
  const basis = reweighed ? "under your metric weights" : "as declared";
  const tally = ` is ahead in ${where(1)}, level in ${where(0)} and behind in ${where(-1)}.`;
  return [
    element("h4", {}, `The gap in each scenario, ${basis}`),
    element("p", { id: "tally" }, label(data.methods[pair[0]]), tally),
    pagedTable("gaps", columns, rows),
    note("The widest gaps come first."),
  ];
}

function applyButton({ level, swap }) {
  // The swap was found from the present weights, so it is added to them and replaces nothing.
  const apply = () => change({ weight: [...state.weight, `${swap}@${level.id}`] });
  return button("Apply", apply, { key: `swap ${level.id}` });
}

function swapTable(pair, view) {
  const movable = sets.filter(({ axis }) => data.axes[axis].summed);
  if (movable.length === 0 || !view.summed || !pair.every(hasTerms)) {
    return note("The page can find where they swap only where it can rank under other weights.");
  }
  const rows = movable
    .flatMap((set) =>
      swapsIn(set, ...pair, view.weights, leftOut(view.state, set.axis)).map((row) => ({
        set,
        ...row,
      })),
    )
    .filter((row) => row.swap !== null)
    .sort((a, b) => distance(a) - distance(b));
  if (rows.length === 0) return element("p", {}, "No change of one weight makes them swap.");
  const columns = [
    {
      title: "Weight of",
      className: "text",
      cells: each(({ set, level }) => [label(set.noun), " ", label(level.name)]),
    },
    { title: "Now", cells: each((row) => format.percent(row.share)) },
    { title: "Level at", cells: each((row) => format.percent(row.swap)) },
    { title: "", cells: each(applyButton) },
  ];
  return [
    pagedTable("swaps", columns, rows),
    note("Each row moves one weight, and the others keep their proportions. The nearest is first."),
  ];
}

export function comparison(pair, view) {
  const heading = element("h4", {}, "The weight at which they swap");
  return [gapTable(pair, view), sets.length > 0 && [heading, swapTable(pair, view)]];
}
