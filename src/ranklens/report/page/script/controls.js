// The controls that change the ranking: the recipe, the witnesses and the sets of weights.
import { effectOf } from "page/claim.js";
import { data } from "page/data.js";
import { button, byId, element, fill, label, note, printable } from "page/dom.js";
import { count } from "page/format.js";
import { levelControl } from "page/level.js";
import { finder } from "page/search.js";
import { DECLARED, change, restore } from "page/state.js";
import { recipeId } from "page/view.js";
import { leftOut, sets } from "page/weights.js";

const MOST_LEVELS = 40;
// Sets are open at first while their levels add up to no more than this.
const OPEN_LEVELS = 9;

// The controls on show, by set.
const controls = new Map();

function setUpRecipes() {
  const options = data.recipes.map((recipe) => {
    const effect = effectOf(recipe);
    const text = `${recipe.title}: ${printable(recipe.option)}${effect ? ` (${effect})` : ""}`;
    return new Option(text, recipeId(recipe));
  });
  fill(byId("recipe"), new Option("The declared recipe", ""), options);
  byId("recipe").addEventListener("change", ({ target }) => change({ recipe: target.value }));
  byId("recipe").parentElement.hidden = options.length === 0;
}

function witnessButton([name, witness]) {
  const level = data.claim
    ? [" is level with ", label(data.methods[data.subject])]
    : " draws level";
  const text = [
    `Apply the ${name.replace("_", " ")} weights at which `,
    label(witness.rival),
    level,
  ];
  return button(text, () => change({ ...DECLARED, witness: name }));
}

function setControls(set, open) {
  const list = element("div");
  const find = finder(set.levels.map(({ name }) => name));
  function show(search) {
    const found = find(search).map((at) => set.levels[at]);
    controls.set(
      set,
      found.slice(0, MOST_LEVELS).map((level) => levelControl(set, level)),
    );
    const cut =
      found.length > MOST_LEVELS &&
      note(`${MOST_LEVELS} of ${count(found.length)}. Search for others.`);
    fill(
      list,
      controls.get(set).map((control) => control.row),
      cut,
    );
  }
  function oninput({ target }) {
    show(target.value);
    restore();
  }
  show("");
  const search = element("input", { type: "search", placeholder: "Find", oninput });
  search.ariaLabel = `Find in ${set.title}`;
  const title = element("summary", {}, label(set.title));
  return element("details", { open }, title, set.levels.length > 15 && search, list);
}

export function setUpControls() {
  setUpRecipes();
  fill(byId("witnesses"), Object.entries(data.witnesses).map(witnessButton));
  // Beside the table, a long first set scrolls by itself. Below it, it would lengthen the page.
  const beside = getComputedStyle(byId("changes")).position === "sticky";
  let levelsSoFar = 0;
  const boxes = sets.map((set) => {
    levelsSoFar += set.levels.length;
    return setControls(set, levelsSoFar <= OPEN_LEVELS || (beside && set === sets[0]));
  });
  fill(byId("sliders"), boxes);
  byId("changes").hidden = sets.length === 0 && data.recipes.length === 0;
}

export function drawControls(view) {
  byId("recipe").value = view.recipe ? recipeId(view.recipe) : "";
  for (const [set, shown] of controls) {
    const out = leftOut(view.state, set.axis);
    for (const control of shown) control.draw(view, out);
  }
}
