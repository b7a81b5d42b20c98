// The audit's data, as explorer.py writes it. A method is its index in the declared ranking.
//
//   methods, colours, metrics   the labels
//   incomplete by method, what it has if it lacks results
//   spelt      pairs of a label that has control characters and the text to show for it
//   declared   {better, scores, ranks} by method. Each of `recipes` has the same, and its change
//   facts      ranges of ranks: {title, meaning, listed, ends by method}
//   subject    the method that the audit is about
//   claim      {words, rivals, within}, or null if none was stated and the subject simply won
//   standing   by method, the subject's verb against it and the checks that their gap fails
//   order      the pairs among the first `leaders` methods that survive every check
//   results    for "scenario", and "group" if there are several: labels and weights, and by method
//              and label the scores, the ranks, and whether no runs `failed` (0), some (1) or all
//              (2). By metric, the `cells`' texts and the `means`. On a very large table, only the
//              leaders have more than means
//   votes      in place of `results`: `records` of [better, worse, wins, losses, ties], for the pairs
//              with one of the first `held` methods, and `columns` of a title and texts by method
//   axes       for "scenario" and "metric": the labels, their declared weights, and the `sets` of
//              levels that can be moved. Each label has a group in each set. A level follows the
//              set's `noun`, or its `rangeNoun` if it is one of its `ranges`. `keeping` repeats
//              the groups of the sets that are averaged within, outermost first
//   witnesses  by what was moved, such as "group": {axis, rival, weights, ranking}
//   terms      losses by scenario, metric and method, if the score is their weighted sum. If the
//              sum only has the score's order, `standIn` names both
//   rerun      what the command needs: see rerun.py

const packed = atob(document.getElementById("data").textContent);
const bytes = new Uint8Array(packed.length).map((_, index) => packed.charCodeAt(index));
const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));

export const data = await new Response(unpacked).json();
