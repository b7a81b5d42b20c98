// Finding names by some of their words, however those are accented, capitalised or hyphenated.
import { printable } from "page/dom.js";

const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}\p{Pd}\s_]/gu, "")
    .toLowerCase();

/** A function from a search to the indices of the names that hold all its words. */
export function finder(names) {
  const searchable = names.map((name) => folded(printable(name)));
  return (search) => {
    const words = search.split(/\s+/).map(folded);
    return [...names.keys()].filter((at) => words.every((word) => searchable[at].includes(word)));
  };
}
