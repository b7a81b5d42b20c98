// The line that says who is first now, and whether a stated claim holds.
import { effectOf, holds, winnersOf } from "page/claim.js";
import { data } from "page/data.js";
import { byId, fill, label, listing } from "page/dom.js";
import { rank } from "page/format.js";
import { DECLARED, change } from "page/state.js";
import { unknownIn } from "page/view.js";

function whyNoRanking(view) {
  if (!view.weighted) return "Nothing that has weight is left. Include something again.";
  const what = view.recipe ? "another recipe under other weights" : "these weights";
  return `The page holds no result for ${what}. The command below gives it.`;
}

function subjectsRank({ ranking }, winners) {
  if (!data.claim || winners.includes(data.subject)) return null;
  return [
    ". Rank of ",
    label(data.methods[data.subject]),
    `: ${rank(ranking.ranks[data.subject])}`,
  ];
}

function claimStatus(ranking) {
  const claim = `claim that ${data.claim.words}`;
  const outcome = ranking ? holds(ranking) : null;
  if (outcome === null) return `The page cannot tell whether the ${claim} holds here.`;
  return `The ${claim} ${outcome ? "holds" : "does not hold"} in this ranking.`;
}

function reset() {
  change(DECLARED);
  // The button is disabled now, and would take the focus with it.
  byId("status").focus({ preventScroll: true });
}

export function setUpStatus() {
  byId("reset").addEventListener("click", reset);
  byId("reset").hidden = !data.rerun;
}

export function drawStatus(view) {
  const winners = view.ranking && winnersOf(view.ranking);
  const line = byId("live-winner");
  if (winners)
    fill(
      line,
      winners.length > 1 ? "Tied for first: " : "First: ",
      listing(winners),
      subjectsRank(view, winners),
    );
  else fill(line, whyNoRanking(view));
  fill(byId("live-claim"), data.claim && claimStatus(view.ranking));
  byId("live").classList.toggle("changed", !view.ranking || effectOf(view.ranking) !== null);
  byId("undeclared").hidden = !view.changed;
  byId("reset").disabled = !view.changed;

  const unknown = unknownIn(view.state).map((text, index) => [index > 0 && ", ", label(text)]);
  fill(byId("unknown"), "The address has settings that this audit lacks. Ignored: ", unknown);
  byId("unknown").hidden = unknown.length === 0;
}
