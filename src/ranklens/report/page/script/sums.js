// The page's only arithmetic on scores: weighted sums of the stored losses, and their ranks.
import { data } from "page/data.js";

// As in core/losses.py: two sums tie if they are this close, relative to the size of their terms.
const TOLERANCE = 1e-12;

/** Exactly zero if the value is only the rounding error of terms of this size. */
export const zeroed = (value, size) => (Math.abs(value) <= TOLERANCE * size ? 0 : value);

const { terms } = data;
const columns = new Map(terms?.methods.map((method, column) => [method, column]));

export const hasTerms = (method) => columns.has(method);

/** For each axis, the pairs of an index and a weight that count. */
export function countedUnder(weights) {
  const counted = (shares = [1]) => [...shares.entries()].filter(([, share]) => share > 0);
  // Where the metrics cannot be reweighed, each scenario has one loss, which combines them.
  const metric = data.axes.metric?.summed ? weights.metric : [1];
  return { scenario: counted(weights.scenario), metric: counted(metric) };
}

/** A method's loss, and its size. */
function total(method, counted) {
  const column = columns.get(method);
  let loss = 0;
  let size = 0;
  for (const [s, scenarioWeight] of counted.scenario) {
    for (const [k, metricWeight] of counted.metric) {
      const value = terms.losses[s][k][column];
      loss += scenarioWeight * metricWeight * value;
      size += scenarioWeight * metricWeight * (terms.sizes?.[s][k][column] ?? Math.abs(value));
    }
  }
  return { loss, size };
}

/** A method's loss if all the weight of an axis were on one of its entries. */
export const lossIn = (method, axis, index, counted) =>
  total(method, { ...counted, [axis]: [[index, 1]] });

/** The first loss minus the second, and exactly zero where they tie. */
export function difference(first, second) {
  return zeroed(first.loss - second.loss, Math.max(first.size, second.size));
}

export function asScore({ loss, size }) {
  const { sign, offset, shift, inLogs } = terms;
  if (inLogs) return zeroed(Math.exp(sign * loss) - shift, shift);
  return zeroed(offset + sign * loss, size);
}

/** Scores and ranks by method. They are null for a method whose losses the page lacks. */
export function rankUnder(weights) {
  const counted = countedUnder(weights);
  const rows = terms.methods.map((method) => ({ method, ...total(method, counted) }));
  rows.sort((first, second) => first.loss - second.loss);
  const ties = [];
  rows.forEach((row, place) => {
    if (place === 0 || difference(row, rows[place - 1]) !== 0) ties.push({ place, rows: [] });
    ties.at(-1).rows.push(row);
  });
  const scores = data.methods.map(() => null);
  const ranks = data.methods.map(() => null);
  ties.forEach((tie, index) => {
    const [min, max] = [tie.place + 1, tie.place + tie.rows.length];
    const rank = { average: (min + max) / 2, min, max, dense: index + 1 }[data.ties];
    for (const row of tie.rows) {
      scores[row.method] = asScore(row);
      ranks[row.method] = rank;
    }
  });
  return { better: terms.sign > 0 ? "lower" : "higher", scores, ranks, standIn: terms.standIn };
}
