// What a ranking means for the audit's claim: a stated one, or else that the winners are first.
import { data } from "page/data.js";

export function winnersOf({ ranks }) {
  const best = ranks.reduce((least, rank) => Math.min(least, rank ?? Infinity), Infinity);
  return [...ranks.keys()].filter((method) => ranks[method] === best);
}

const declaredWinners = String(winnersOf(data.declared));

/** As in engine/claim.py. It is null if that depends on methods that the ranking lacks. */
export function holds(ranking) {
  if (!data.claim) return String(winnersOf(ranking)) === declaredWinners;
  const { rivals, within } = data.claim;
  const own = ranking.ranks[data.subject];
  if (own === null) return null;
  const ranked = rivals.map((rival) => ranking.ranks[rival]).filter((rank) => rank !== null);
  const notBehind = ranked.filter((rank) => rank <= own).length;
  if (notBehind >= within) return false;
  return notBehind + rivals.length - ranked.length < within ? true : null;
}

const holdsAsDeclared = holds(data.declared);

/** What a change that gives this ranking does to the claim, or null if it does nothing. */
export function effectOf(ranking) {
  if (holds(ranking) !== !holdsAsDeclared) return null;
  if (!data.claim) return "changes the winner";
  return holdsAsDeclared ? "breaks the claim" : "makes the claim hold";
}
