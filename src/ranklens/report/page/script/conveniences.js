// Buttons that copy text, and folds that open for the printer.
import { byId } from "page/dom.js";

async function copy({ target }) {
  const source = target.dataset.copy && byId(target.dataset.copy);
  if (!source) return;
  // The selection shows what is copied, and serves where the clipboard is closed to the page.
  getSelection().selectAllChildren(source);
  await navigator.clipboard?.writeText(source.textContent).catch(() => {});
}

function openForPrinting() {
  const closed = [...document.querySelectorAll("details.topic:not([open])")];
  for (const topic of closed) topic.open = true;
  addEventListener("afterprint", () => closed.forEach((topic) => (topic.open = false)), {
    once: true,
  });
}

export function setUpConveniences() {
  document.addEventListener("click", copy);
  addEventListener("beforeprint", openForPrinting);
}
