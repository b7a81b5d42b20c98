// Whom the chosen methods beat under every check, and how they stand against the claim's subject.
import { data } from "page/data.js";
import { element, label, listing } from "page/dom.js";

const name = (method) => label(data.methods[method]);

function againstSubject(method) {
  if (!data.standing[method]) return null;
  const [verb, fails] = data.standing[method];
  const checks = fails ? `. Checks that the gap fails: ${fails}.` : " under every check.";
  return [name(data.subject), ` ${verb} `, name(method), fails === null ? "." : checks];
}

function amongLeaders(method) {
  const worse = data.order.filter(([better]) => better === method).map((pair) => pair[1]);
  const better = data.order.filter(([, other]) => other === method).map((pair) => pair[0]);
  return [
    worse.length > 0 && ["Among the leaders, it beats ", listing(worse), " under every check."],
    better.length > 0 && ["It loses to ", listing(better), " under every check."],
  ];
}

function ofPair(pair) {
  if (pair.includes(data.subject)) return againstSubject(pair.find((one) => one !== data.subject));
  const [better, worse] = pair.toSorted((a, b) => a - b);
  if (worse >= data.leaders) return null;
  const survives = data.order.some((other) => other[0] === better && other[1] === worse);
  if (!survives) return "Their order does not survive every check.";
  return [name(better), " beats ", name(worse), " under every check."];
}

export function standingOf(chosen) {
  const [method] = chosen;
  const found =
    chosen.length > 1 ? [ofPair(chosen)] : [againstSubject(method), ...amongLeaders(method)];
  const items = found.filter(Boolean).map((sentence) => element("li", {}, sentence));
  return (
    items.length > 0 && [
      element("h4", {}, "Standing, as declared"),
      element("ul", { id: "standing" }, items),
    ]
  );
}
