// What a state shows: its recipe, weights and chosen methods, and the ranking that they give.
import { data } from "page/data.js";
import { rankUnder } from "page/sums.js";
import { levels, parseSetting, weigh } from "page/weights.js";

export const recipeId = ({ choice, option }) => `${choice}:${option}`;

const recipes = new Map(data.recipes.map((recipe) => [recipeId(recipe), recipe]));
const witnesses = new Map(Object.entries(data.witnesses));
const methods = new Map(data.methods.map((name, method) => [name, method]));

/**
 * `ranking` is null where the page holds no result, and `weighted` is false if the reader has left
 * nothing with any weight.
 */
export function viewOf(state) {
  const recipe = recipes.get(state.recipe);
  const witness = witnesses.get(state.witness);
  const { weights, moved } = weigh(state, recipe, witness);
  const weighted = Object.values(weights).every(Boolean);
  const summed = weighted && !recipe && moved.every((axis) => data.axes[axis].summed);
  let ranking = recipe ?? data.declared;
  if (moved.length > 0) ranking = summed ? rankUnder(weights) : null;
  // The audit stores the ranking at a witness, so that needs no sum.
  const atWitness = !recipe && moved.length === 1 && weights[moved[0]] === witness?.weights;
  if (atWitness) ranking = witness.ranking ?? ranking;
  return {
    state,
    recipe,
    witness,
    weights,
    moved,
    weighted,
    summed,
    ranking,
    changed: Boolean(recipe) || moved.length > 0,
    chosen: [...new Set(state.method)]
      .filter((name) => methods.has(name))
      .map((name) => methods.get(name))
      .slice(-2),
  };
}

/** The parts of a state that name nothing on this page, as in a link to an older one. */
export function unknownIn(state) {
  return [
    ...state.method.filter((name) => !methods.has(name)),
    ...state.without.filter((id) => !levels.has(id)),
    ...state.weight.filter((setting) => !parseSetting(setting)),
    !recipes.has(state.recipe) && state.recipe,
    !witnesses.has(state.witness) && state.witness,
  ].filter(Boolean);
}
