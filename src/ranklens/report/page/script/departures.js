// How the ranking on show departs from the declared one, with the declared values beside it.
import { data } from "page/data.js";
import { byId, element, fill, label, note } from "page/dom.js";
import { count, percent } from "page/format.js";
import { levels, parseSetting, sets, shareOf } from "page/weights.js";

const MOST_LISTED = 40;

const declaredWeights = Object.fromEntries(
  Object.entries(data.axes).map(([axis, { weights }]) => [axis, weights]),
);

const item = (what, now, declared) =>
  element("li", {}, what, ": ", element("strong", {}, now), " (declared: ", declared, ")");

/** The levels that the reader named, then every other scenario or metric that a witness moved. */
function levelsToList({ state, moved, witness }) {
  const named = [
    ...state.without.map((id) => levels.get(id)),
    ...state.weight.map((setting) => parseSetting(setting)?.level),
  ];
  const byWitness = sets.filter(({ axis }) => axis === witness?.axis).flatMap((set) => set.levels);
  return [...new Set([...named, ...byWitness])].filter((level) => moved.includes(level?.axis));
}

function weightItem(level, view) {
  const declared = percent(shareOf(level, declaredWeights));
  const share = view.weights[level.axis] ? shareOf(level, view.weights) : 0;
  const now = view.state.without.includes(level.id) ? "left out" : percent(share);
  const what = ["Weight of ", label(level.noun), " ", label(level.name)];
  return now !== declared && item(what, now, declared);
}

export function drawDepartures(view) {
  const panel = byId("departures");
  panel.hidden = !view.changed;
  if (panel.hidden) return;
  const { recipe } = view;
  const items = [
    recipe && item(recipe.title, label(recipe.option), label(recipe.declared)),
    ...levelsToList(view).map((level) => weightItem(level, view)),
  ].filter(Boolean);
  const rest = items.length - MOST_LISTED;
  fill(
    panel,
    element("strong", {}, "This ranking is not the declared one."),
    element("ul", {}, items.slice(0, MOST_LISTED)),
    note(
      rest > 0 && `${count(rest)} more weights differ. `,
      view.moved.length > 0 && "The other weights make up the rest. ",
      "Every other section shows the audit as declared.",
    ),
  );
}
