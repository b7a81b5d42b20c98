// Links between sections, which keep the explorer's state, and the mark on the section in view.
import { byId, goTo } from "page/dom.js";
import { address, sectionInAddress } from "page/state.js";

const links = [...document.querySelectorAll("nav a")];
const targetOf = (link) => link.getAttribute("href").slice(1);

function markSectionInView() {
  const reached = (link) => byId(targetOf(link)).getBoundingClientRect().top < innerHeight / 3;
  const atEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  const current = atEnd ? links.at(-1) : (links.findLast(reached) ?? links[0]);
  if (current.ariaCurrent) return;
  for (const link of links) link.ariaCurrent = link === current ? "true" : null;
  // On a phone the links overflow sideways.
  const strip = current.parentElement;
  strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
}

function follow(event) {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", address(targetOf(link)));
  goTo(byId(targetOf(link)));
}

export function setUpNavigation() {
  document.addEventListener("click", follow);
  addEventListener("scroll", markSectionInView, { passive: true });
  // After a reload or Back, the browser itself returns to where the reader was.
  const [arrival] = performance.getEntriesByType("navigation");
  const section = byId(sectionInAddress());
  if (section && arrival?.type === "navigate") goTo(section);
  markSectionInView();
}
