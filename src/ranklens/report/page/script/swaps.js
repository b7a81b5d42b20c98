// The weight at which two methods swap. Their gap is linear in each level's share.
import { countedUnder, difference, lossIn } from "page/sums.js";
import { sum } from "page/weights.js";

/** For each entry, the sum of all the others. Subtracting it would let a huge one swamp them. */
function sumsOfOthers(values) {
  const others = values.map(() => 0);
  for (const order of [[...values.keys()], [...values.keys()].reverse()]) {
    let running = 0;
    for (const index of order) {
      others[index] += running;
      running += values[index];
    }
  }
  return others;
}

/**
 * For each level of a set: its `share` of the weight, and the share at which the two methods are
 * level, or null if there is none. The other levels keep their proportions, as under a slider.
 */
export function swapsIn(set, first, second, weights, out) {
  const counted = countedUnder(weights);
  const gapIn = (index) =>
    difference(lossIn(first, set.axis, index, counted), lossIn(second, set.axis, index, counted));
  const parts = set.levels.map((level) => {
    const members = level.members.filter((index) => !out.has(index));
    const shares = members.map((index) => weights[set.axis][index]);
    const gaps = members.map(gapIn);
    const share = sum(shares);
    const weighed = sum(gaps.map((gap, place) => gap * shares[place]));
    // Several members without any weight have no proportions to keep, and so no one gap.
    const alone = gaps.length === 1 ? gaps[0] : NaN;
    return { level, share, weighed, gap: share > 0 ? weighed / share : alone };
  });
  const otherShares = sumsOfOthers(parts.map((part) => part.share));
  const otherGaps = sumsOfOthers(parts.map((part) => part.weighed));
  return parts.map(({ level, share, gap }, index) => {
    const elsewhere = otherGaps[index] / otherShares[index];
    const swap = elsewhere / (elsewhere - gap);
    return { level, share, swap: swap >= 0 && swap <= 1 ? swap : null };
  });
}
