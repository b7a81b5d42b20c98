// The weights that a state stands for.
import { data } from "page/data.js";
import { zeroed } from "page/sums.js";

export const sum = (values) => values.reduce((total, value) => total + value, 0);

function levelsOf(axis, { name: set, noun, ranges, rangeNoun, levels: names, groups }) {
  const levels = names.map((name) => ({
    id: `${set}:${name}`,
    name,
    set,
    noun: ranges?.includes(name) ? rangeNoun : noun,
    axis,
    members: [],
  }));
  groups.forEach((group, index) => levels[group]?.members.push(index));
  return levels;
}

/** A level is one scenario or metric, or several that move together. A set's levels cover all. */
export const sets = Object.entries(data.axes).flatMap(([axis, { sets: stored }]) =>
  stored.map((set) => ({ ...set, axis, levels: levelsOf(axis, set) })),
);
export const levels = new Map(sets.flatMap((set) => set.levels).map((level) => [level.id, level]));

export const shareOf = (level, weights) =>
  sum(level.members.map((index) => weights[level.axis][index]));

/** A setting of the state as its level and share, or null if it is not one of this page. */
export function parseSetting(text) {
  const [, tilde, digits, id] = text.match(/^(~?)([^@]+)@(.*)$/s) ?? [];
  const share = Number(digits);
  const known = levels.has(id) && share >= 0 && share <= 1;
  return known ? { level: levels.get(id), share, typed: !tilde } : null;
}

export const asSetting = ({ level, share, typed }) => `${typed ? "" : "~"}${share}@${level.id}`;

/** Moving the same level again replaces its setting, so going there and back changes nothing. */
export function withSetting(settings, setting) {
  const again = settings.length > 0 && parseSetting(settings.at(-1))?.level === setting.level;
  return [...(again ? settings.slice(0, -1) : settings), asSetting(setting)];
}

/** The indices of an axis that the state leaves out. */
export function leftOut(state, axis) {
  const excluded = state.without
    .map((id) => levels.get(id))
    .filter((level) => level?.axis === axis);
  return new Set(excluded.flatMap((level) => level.members));
}

/** The shares of the chosen entries, from the latest weights in which they have any. */
function proportions(earlier, isChosen) {
  for (const weights of earlier.toReversed()) {
    const kept = weights.map((weight, index) => (isChosen(index) ? weight : 0));
    const total = sum(kept);
    if (total > 0) return kept.map((weight) => weight / total);
  }
  return null;
}

function totalsBy(groups, weights) {
  const totals = new Map();
  groups.forEach((group, index) => totals.set(group, (totals.get(group) ?? 0) + weights[index]));
  return totals;
}

/** As in core/groups.py: what is left out leaves its weight in its group, while that has others. */
function sharedOut(weights, axis, counts) {
  let shared = weights.map((weight, index) => (counts(index) ? weight : 0));
  for (const groups of data.axes[axis].keeping.toReversed()) {
    const [whole, left] = [totalsBy(groups, weights), totalsBy(groups, shared)];
    shared = shared.map(
      (part, at) => part && (part * whole.get(groups[at])) / left.get(groups[at]),
    );
  }
  return shared;
}

/** The weights of one axis, or null if the state leaves nothing with any weight. */
function weightsOf(state, axis, start) {
  const out = leftOut(state, axis);
  const counts = (index) => !out.has(index);
  const kept = out.size > 0 ? proportions([sharedOut(start, axis, counts)], counts) : start;
  if (!kept) return null;
  // Entries that never had any weight share equally, if they are in play.
  const equal = data.axes[axis].sets.at(-1).groups.map((group) => Number(group !== null));
  const steps = [equal, kept];
  // The latest typed weights of one set, which stay as they are while the next is typed.
  let held = [];
  for (const setting of settingsOf(state, axis)) {
    const { level, typed } = setting;
    held = held.filter((other) => typed && other.level.set === level.set && other.level !== level);
    let next = withShare(steps, counts, setting, held);
    while (!next && held.length > 0) {
      held = held.slice(1);
      next = withShare(steps, counts, setting, held);
    }
    if (next) steps.push(next);
    if (next && typed) held.push(setting);
  }
  return steps.at(-1);
}

/** The weights once a level has its share, or null if the levels not held cannot make that up. */
function withShare(steps, counts, { level, share }, held) {
  const members = new Set(level.members);
  const fixed = new Set(held.flatMap((other) => other.level.members));
  const isFree = (index) => counts(index) && !members.has(index) && !fixed.has(index);
  const inside = proportions(steps, (index) => counts(index) && members.has(index));
  const outside = proportions(steps, isFree);
  const rest = zeroed(1 - share - sum(held.map((other) => other.share)), 1);
  if (!inside || !outside || rest < 0) return null;
  const weightOf = (now, at) => (fixed.has(at) ? now : share * inside[at] + rest * outside[at]);
  return steps.at(-1).map(weightOf);
}

const settingsOf = (state, axis) =>
  state.weight.map(parseSetting).filter((setting) => setting?.level.axis === axis);

/** Each axis's weights, and the axes on which they are not simply those of the recipe. */
export function weigh(state, recipe, witness) {
  const weights = {};
  const moved = [];
  for (const [axis, { weights: declared }] of Object.entries(data.axes)) {
    const start = witness?.axis === axis ? witness.weights : declared;
    // A recipe that has its own weights for an axis overrides the reader's.
    const own = recipe?.choice === `${axis}_weights` ? declared : weightsOf(state, axis, start);
    const differs = own?.some((weight, at) => zeroed(weight - declared[at], declared[at])) ?? true;
    weights[axis] = differs ? own : declared;
    if (differs) moved.push(axis);
  }
  return { weights, moved };
}
