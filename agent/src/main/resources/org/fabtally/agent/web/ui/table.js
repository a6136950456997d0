/** @import {Child} from "./dom.js" */
import { compareNames } from "../text/names.js";
import { grouped } from "../text/units.js";
import { button, fill, h } from "./dom.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child | Child[]} cell
 * @property {(row: Row) => string | number | null} [key] what it sorts by; rows without one come last
 * @property {boolean} [optional] hidden while no row has anything in it
 * @property {string} [class] "number" aligns to the right, and sorts the highest first
 */

/**
 * A table that keeps its order and its length when the rows are replaced.
 *
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {number} [page] how many rows show at first
 * @returns {(rows: Row[]) => HTMLElement}
 */
export function table(columns, page = 50) {
  /** @type {Row[]} */
  let rows = [];
  /** @type {Column<Row> | null} */
  let sortedBy = null;
  let sign = 1;
  let limit = page;

  const heads = columns.map((column) =>
    h(
      "th",
      { scope: "col", class: column.class },
      column.key ? button({}, () => sortBy(column), column.title) : column.title,
    ),
  );
  const body = h("tbody");
  const more = button({ class: "more" }, () => {
    limit += Math.max(page, 200);
    draw();
  });
  const element = h("div", "", h("div", "scrolls", h("table", "", h("thead", "", h("tr", "", heads)), body)), more);

  /** @param {Column<Row>} column */
  function sortBy(column) {
    const first = column.class?.includes("number") ? -1 : 1;
    sign = sortedBy === column ? -sign : first;
    sortedBy = column;
    heads.forEach((head, i) => {
      head.ariaSort = columns[i] !== column ? null : sign > 0 ? "ascending" : "descending";
    });
    draw();
  }

  function draw() {
    const key = sortedBy?.key;
    const ordered = key ? rows.toSorted((a, b) => compare(key(a), key(b), sign)) : rows;
    const shown = columns.filter((column) => !column.optional || rows.some((row) => column.cell(row) !== ""));
    heads.forEach((head, i) => {
      head.hidden = !shown.includes(columns[i]);
    });
    const line = (/** @type {Row} */ row) =>
      h("tr", "", ...shown.map((column) => h("td", column.class ?? "", column.cell(row))));
    fill(body, ordered.slice(0, limit).map(line));
    more.hidden = rows.length <= limit;
    more.textContent = `Show more (${grouped(rows.length - limit)} left)`;
  }

  return (next) => {
    rows = next;
    draw();
    return element;
  };
}

/** @param {string | number | null} a @param {string | number | null} b @param {number} sign */
function compare(a, b, sign) {
  if (a === null || b === null) {
    return Number(a === null) - Number(b === null);
  }
  return sign * (typeof a === "number" && typeof b === "number" ? a - b : compareNames(String(a), String(b)));
}
