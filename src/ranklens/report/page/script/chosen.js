// The panel of the chosen method or pair.
import { data } from "page/data.js";
import { button, byId, byKey, element, fill, goTo, methodName, note } from "page/dom.js";
import { count } from "page/format.js";
import { methodFacts, methodResults } from "page/method.js";
import { comparison } from "page/pair.js";
import { records } from "page/records.js";
import { standingOf } from "page/standing.js";
import { change } from "page/state.js";
import { turnAllToStart } from "page/table.js";

// The methods whose tables are on show.
let drawn = "";

export function setUpChosen() {
  byId("to-chosen").addEventListener("click", () => goTo(byId("chosen")));
}

/** The focus returns to where the method was chosen, if that is still on show. */
function close(method) {
  change({ method: [] });
  (byKey(`method ${method}`) ?? byId("search")).focus();
}

function inScenarios(view) {
  const held = data.results.scenario.scores.length;
  if (view.chosen.some((method) => method >= held)) {
    return note(`The page holds each scenario's results for the ${count(held)} leaders only.`);
  }
  return view.chosen.length === 1 ? methodResults(view.chosen[0]) : comparison(view.chosen, view);
}

export function drawChosen(view) {
  const panel = byId("chosen");
  const [first, second] = view.chosen;
  panel.hidden = view.chosen.length === 0;
  // The panel may be out of view, below the table, so the status line leads to it.
  byId("to-chosen").hidden = panel.hidden;
  fill(byId("to-chosen"), second === undefined ? "Results" : "Compare");
  if (String(view.chosen) !== drawn) turnAllToStart();
  drawn = String(view.chosen);
  if (panel.hidden) return;

  const names = view.chosen.map((method, index) => [index > 0 && " against ", methodName(method)]);
  const closer = button("Close", () => close(first), { key: "close" });
  const results = data.votes ? records(view.chosen) : inScenarios(view);
  const head = element("header", {}, element("h3", {}, names), closer);
  fill(panel, head, methodFacts(view), standingOf(view.chosen), results);
}
