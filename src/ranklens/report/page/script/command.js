// The command that reproduces the ranking on show, and the plan that it reads.
import { data } from "page/data.js";
import { button, byId, element, fill, note } from "page/dom.js";

const [FNV_OFFSET, FNV_PRIME] = [0x811c9dc5, 0x01000193];

/** As `text/shell.py` writes it: for a POSIX shell and cmd alike, or else for the reader's. */
function quoted(word) {
  if (/^[\w@+=:,./-]+$/.test(word)) return word;
  if (!/["$`!]|%.*%|\\(\\|$)/s.test(word)) return `"${word}"`;
  if (!navigator.platform.startsWith("Win")) return `'${word.replaceAll("'", "'\\''")}'`;
  const pieces = word.split("%").map((piece) => piece.replace(/(\\+)(?="|$)/g, "$1$1"));
  return pieces.map((piece) => `"${piece.replaceAll('"', '""')}"`).join("^%");
}

// A JSON string is also a string of TOML and of Python, once this one character is escaped.
const literal = (text) => JSON.stringify(text).replaceAll("\x7f", "\\u007f");

/** The settings to state: those that keep the rest as it was, and the changed choice. */
function choicesOf({ changed, recipe }) {
  return { ...(changed && data.rerun.stated), ...(recipe && { [recipe.choice]: recipe.option }) };
}

function entries(axis, view, separator) {
  const { labels } = data.axes[axis];
  return labels.map((name, index) => `${literal(name)}${separator}${view.weights[axis][index]}`);
}

/** The audit's plan, with a set for each axis whose weights the reader has changed. */
function planOf(view) {
  const added = view.moved.map((axis) =>
    [`[${axis}_weights.${data.rerun.name}.values]`, ...entries(axis, view, " = "), ""].join("\n"),
  );
  return [data.rerun.plan, ...added].join("\n");
}

/** A few letters that differ from plan to plan, so that one download never stands in for another. */
function fingerprint(text) {
  const hash = [...text].reduce(
    (mixed, letter) => Math.imul(mixed ^ letter.codePointAt(0), FNV_PRIME),
    FNV_OFFSET,
  );
  return (hash >>> 0).toString(36);
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function flag([name, setting]) {
  const value = String(setting);
  // A value that begins with a dash would be read as another flag.
  return `--${name.replaceAll("_", "-")}${value.startsWith("-") ? "=" : " "}${quoted(value)}`;
}

/** The flags that claim the first of two chosen methods to beat the second. */
function claimOf({ chosen }) {
  const [subject, rival] = chosen.map((method) => data.methods[method]);
  // The plan's own claim may allow some rivals to be ahead.
  return Object.entries({ claim: subject, beats: rival, ...(data.claim && { within: "1" }) });
}

function asCommand(view) {
  const { name, before, reads } = data.rerun;
  const plan = planOf(view);
  const file = view.moved.length > 0 ? `${name}-${fingerprint(plan)}.toml` : data.rerun.file;
  const settings = [
    ...Object.entries(choicesOf(view)),
    ...view.moved.map((axis) => [`${axis}_weights`, name]),
  ];
  const line = (command, flags) => ["ranklens", command, file, ...flags.map(flag)].join(" ");
  return {
    text: [...before, line("rank", settings)].join("\n"),
    advice: `Save ${file}, which reads ${reads} from its own folder, and run this there. For a whole audit, write audit in place of rank.`,
    save: button(`Download ${file}`, () => download(file, plan), { key: "download" }),
    claim: view.chosen.length > 1 && line("audit", [...new Map([...settings, ...claimOf(view)])]),
  };
}

/** For an audit that has no plan to run, such as one of a data frame. */
function asKeywords(view) {
  const choices = Object.entries(choicesOf(view)).map(
    ([name, option]) => `${name}=${literal(option)}`,
  );
  const weights = view.moved.map(
    (axis) => `${axis}_weights={${entries(axis, view, ": ").join(", ")}}`,
  );
  return {
    text: [...choices, ...weights].join(",\n"),
    advice:
      "This audit holds no plan that names its files. In Python, rank its data with its settings and these keywords.",
  };
}

export function drawCommand(view) {
  const panel = byId("rerun");
  panel.hidden = !data.rerun || !view.weighted || !(data.rerun.reads || view.changed);
  if (panel.hidden) return;
  const { text, advice, save, claim } = data.rerun.reads ? asCommand(view) : asKeywords(view);
  const copy = element("button", { type: "button", key: "copy" }, "Copy");
  copy.dataset.copy = "command";
  const code = element("pre", { id: "command" }, text);
  fill(
    panel,
    element("h3", {}, "Reproduce this ranking"),
    code,
    note(advice),
    save,
    copy,
    claim && [
      note("To audit the claim that the first chosen method beats the second:"),
      element("pre", { id: "claim-command" }, claim),
    ],
  );
}
