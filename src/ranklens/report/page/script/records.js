// The votes behind a rating: one method's record against each rival, or the record of a pair.
import { data } from "page/data.js";
import { element, label, methodName, note } from "page/dom.js";
import * as format from "page/format.js";
import { each, pagedTable } from "page/table.js";

function recordsOf(method) {
  return data.votes.records
    .filter(([better, worse]) => method === better || method === worse)
    .map(([better, worse, wins, losses, ties]) =>
      method === better
        ? { rival: worse, wins, losses, ties }
        : { rival: better, wins: losses, losses: wins, ties },
    )
    .sort((a, b) => a.rival - b.rival);
}

const votesOf = ({ wins, losses, ties }) => wins + losses + ties;
const shareOf = (record) =>
  `${Math.round((100 * (record.wins + record.ties / 2)) / votesOf(record))}%`;
const inFull = ({ wins, losses, ties }) => [wins, losses, ties].map(format.count).join("–");

const against = {
  title: "Against",
  className: "text",
  cells: each(({ rival }) => methodName(rival)),
};

function ofMethod(method) {
  const columns = [
    against,
    ...Object.entries({ Wins: "wins", Losses: "losses", Ties: "ties" }).map(([title, key]) => ({
      title,
      cells: each((record) => format.count(record[key])),
    })),
    { title: "Share", cells: each(shareOf) },
  ];
  return [
    element("h4", {}, "Record against each rival"),
    pagedTable("results", columns, recordsOf(method)),
    note(
      "In the share, a tie is half a win. ",
      method >= data.votes.held && `Only the ${format.count(data.votes.held)} leaders are listed. `,
      "Choose a second method to compare the two.",
    ),
  ];
}

function directly(pair) {
  const [one, other] = pair.map((method) => label(data.methods[method]));
  const record = recordsOf(pair[0]).find(({ rival }) => rival === pair[1]);
  if (record) {
    const votes = `${format.count(votesOf(record))} ${votesOf(record) === 1 ? "vote" : "votes"}`;
    return [one, ` went ${inFull(record)} against `, other, ` in ${votes}.`];
  }
  if (Math.min(...pair) >= data.votes.held) return "The page holds no record of this pair.";
  return "They never met, so their gap rests on their votes against others.";
}

function ofPair(pair) {
  const records = pair.map((method) => new Map(recordsOf(method).map((row) => [row.rival, row])));
  const shared = [...records[0].values()].filter(({ rival }) => records[1].has(rival));
  const columns = pair.map((method, at) => ({
    title: methodName(method),
    cells: each(({ rival }) => inFull(records[at].get(rival))),
  }));
  return [
    element("h4", {}, "Against each other"),
    element("p", { id: "record" }, directly(pair)),
    shared.length > 0 && [
      element("h4", {}, "Against the rivals that both met"),
      pagedTable("results", [against, ...columns], shared),
    ],
    note("A record is the wins, losses and ties."),
  ];
}

export const records = (chosen) => (chosen.length > 1 ? ofPair(chosen) : ofMethod(chosen[0]));
