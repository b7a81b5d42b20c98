// Reweighs the precomputed losses. Labels reach the page only through textContent.
(() => {
  "use strict";
  const data = JSON.parse(document.getElementById("slider-data").textContent);
  const TOLERANCE = 1e-12;
  const MOST_ROWS = 10;
  const MOST_SLIDERS = 300;
  const declared = { scenario: data.scenario_weights, metric: data.metric_weights };
  let weights = structuredClone(declared);
  const sliders = [];

  const sum = (values) => values.reduce((total, value) => total + value, 0);

  function element(tag, parent, properties = {}) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
  }

  // The shares of the chosen entries. If they have lost all weight, the declared ones decide.
  function proportions(axis, chosen) {
    const options = [weights[axis], declared[axis], declared[axis].map(() => 1)];
    const kept = options.map((each) => each.map((weight, i) => (chosen(i) ? weight : 0)));
    const usable = kept.find((each) => sum(each) > 0);
    const total = sum(usable);
    return usable.map((weight) => weight / total);
  }

  function setShare(axis, isMember, share) {
    const inside = proportions(axis, isMember);
    const outside = proportions(axis, (i) => !isMember(i));
    weights[axis] = inside.map((part, i) => share * part + (1 - share) * outside[i]);
  }

  function ranking() {
    const rows = data.methods.map((name, m) => {
      let loss = 0;
      let size = 0;
      weights.scenario.forEach((scenarioWeight, s) => {
        weights.metric.forEach((metricWeight, k) => {
          const value = data.losses[s][k][m];
          loss += scenarioWeight * metricWeight * value;
          size += scenarioWeight * metricWeight * (data.sizes ? data.sizes[s][k][m] : Math.abs(value));
        });
      });
      const score = data.in_logs ? Math.exp(data.sign * loss) : data.sign * loss;
      return { name, colour: data.colours[m], loss, size, score };
    });
    rows.sort((a, b) => a.loss - b.loss);
    rows.forEach((row, place) => {
      const before = rows[place - 1];
      const tied = before && row.loss - before.loss <= TOLERANCE * Math.max(row.size, before.size);
      row.rank = tied ? before.rank : place + 1;
    });
    const firsts = [...new Set(rows.map((row) => row.rank))];
    firsts.forEach((first, group) => {
      const last = (firsts[group + 1] ?? rows.length + 1) - 1;
      const shown = { average: (first + last) / 2, min: first, max: last, dense: group + 1 }[data.ties];
      rows.slice(first - 1, last).forEach((row) => (row.shownRank = shown));
    });
    return rows;
  }

  function digitsApart(rows) {
    const ranks = new Set(rows.map((row) => row.rank)).size;
    let digits = 4;
    while (digits < 12 && new Set(rows.map((row) => row.score.toPrecision(digits))).size < ranks) digits++;
    return digits;
  }

  const winnersOf = (rows) => rows.filter((row) => row.rank === 1).map((row) => row.name);
  const declaredWinners = JSON.stringify(winnersOf(ranking()).sort());

  function render() {
    const rows = ranking();
    const winners = winnersOf(rows);
    const headline = document.getElementById("live-winner");
    const others = winners.length > 4 ? ` and ${winners.length - 4} more` : "";
    headline.textContent = `${winners.length > 1 ? "Tied for first" : "First"}: ${winners.slice(0, 4).join(", ")}${others}`;
    headline.classList.toggle("changed", JSON.stringify(winners.sort()) !== declaredWinners);
    const shown = rows.slice(0, MOST_ROWS);
    const digits = digitsApart(shown);
    const body = document.querySelector("#live-ranking tbody");
    body.replaceChildren();
    for (const row of shown) {
      const line = element("tr", body);
      line.dataset.score = row.score;
      element("td", line, { className: "number", textContent: row.shownRank });
      element("td", line, { className: "method", textContent: row.name }).style.setProperty("--colour", row.colour);
      element("td", line, { className: "number", textContent: row.score.toPrecision(digits) });
    }
    for (const { axis, members, input, output } of sliders) {
      const share = sum(members.map((i) => weights[axis][i]));
      input.value = share;
      output.textContent = `${(100 * share).toFixed(1)}%`;
    }
  }

  function addGroup(title, axis, labels, groupOf, open) {
    if (labels.length < 2) return;
    const box = element("details", document.getElementById("sliders"), { open });
    const cut = labels.length > MOST_SLIDERS ? ` (the first ${MOST_SLIDERS})` : "";
    element("summary", box, { textContent: title + cut });
    labels.slice(0, MOST_SLIDERS).forEach((name, group) => {
      const isMember = (i) => groupOf(i) === group;
      const label = element("label", box);
      element("span", label, { textContent: name });
      const output = element("output", label);
      const input = element("input", label, { type: "range", min: 0, max: 1, step: "any" });
      input.setAttribute("aria-label", `${title}: ${name}`);
      input.addEventListener("input", () => {
        setShare(axis, isMember, input.valueAsNumber);
        render();
      });
      sliders.push({ axis, members: [...declared[axis].keys()].filter(isMember), input, output });
    });
  }

  addGroup("Metrics", "metric", data.metrics, (i) => i, true);
  data.traits.forEach((trait, index) => {
    addGroup(`Trait ${trait.name}`, "scenario", trait.levels, (i) => trait.group[i], index < 2);
  });
  addGroup("Scenarios", "scenario", data.scenarios, (i) => i, data.scenarios.length <= 12 || !data.traits.length);
  document.getElementById("reset").addEventListener("click", () => {
    weights = structuredClone(declared);
    render();
  });
  render();
  document.getElementById("explorer").hidden = false;
})();
