// Numbers as the page shows them.

const MISSING = "–";

const inEnglish = (options) => new Intl.NumberFormat("en", options).format;

export const count = inEnglish({});

export const rank = (value) => (value === null ? MISSING : String(value));

export function span(ends) {
  if (!ends) return MISSING;
  return ends[0] === ends[1] ? rank(ends[0]) : ends.join("–");
}

/** As in the page's other tables, thousands are separated and whole digits are never rounded. */
export function number(value, digits = 4) {
  if (value === null) return MISSING;
  const rounded = Math.abs(Number(value.toPrecision(digits)));
  if (rounded < 1000 || rounded >= 1e9) return value.toPrecision(digits);
  const decimals = Math.max(0, digits - String(Math.trunc(rounded)).length);
  return inEnglish({ minimumFractionDigits: decimals, maximumFractionDigits: decimals })(value);
}

/** A column of numbers, with the digits that it takes for different ones to look different. */
export function column(values) {
  const distinct = (digits) => new Set(values.map((value) => value?.toPrecision(digits))).size;
  let digits = 4;
  while (distinct(digits) < distinct(12)) digits += 1;
  return values.map((value) => number(value, digits));
}

/** A value that rests on failed runs is marked. */
export const marked = (text, failed) => (failed && text !== MISSING ? `${text}†` : text);

/** A share as a number of percent, which rounds neither to 0 nor to 100 unless it is so. */
export function percentage(share) {
  const nearestEnd = 100 * Math.min(share, 1 - share);
  if (nearestEnd < 1e-10) return Math.round(100 * share);
  return Number((100 * share).toFixed(Math.max(2, 1 - Math.floor(Math.log10(nearestEnd)))));
}

export const percent = (share) => `${percentage(share)}%`;
