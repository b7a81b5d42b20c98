// Two methods side by side: their gaps, and the weights at which they swap.
import { data } from "page/data.js";
import { button, element, label, note } from "page/dom.js";
import * as format from "page/format.js";
import { gapTables } from "page/gaps.js";
import { change, state } from "page/state.js";
import { hasTerms } from "page/sums.js";
import { swapsIn } from "page/swaps.js";
import { each, pagedTable } from "page/table.js";
import { asSetting, leftOut, sets } from "page/weights.js";

const distance = ({ share, swap }) => Math.abs(swap - share);

function applyButton({ level, swap }) {
  // The swap was found from the present weights, so it is added to them and replaces nothing.
  const apply = () => change({ weight: [...state.weight, asSetting({ level, share: swap })] });
  return button("Apply", apply, { key: `swap ${level.id}` });
}

function swapTable(pair, view) {
  const movable = sets.filter(({ axis }) => data.axes[axis].summed);
  if (movable.length === 0 || !view.summed || !pair.every(hasTerms)) {
    return note("The page can find where they swap only where it can rank under other weights.");
  }
  const rows = movable
    .flatMap((set) => swapsIn(set, ...pair, view.weights, leftOut(view.state, set.axis)))
    .filter((row) => row.swap !== null)
    .sort((a, b) => distance(a) - distance(b));
  if (rows.length === 0) return element("p", {}, "No change of one weight makes them swap.");
  const columns = [
    {
      title: "Weight of",
      className: "text",
      cells: each(({ level }) => [label(level.noun), " ", label(level.name)]),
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
  return [gapTables(pair, view), sets.length > 0 && [heading, swapTable(pair, view)]];
}
