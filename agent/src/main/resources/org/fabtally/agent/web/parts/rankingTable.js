/** @import {Ranked} from "../api/types.js" */
/** @import {Column} from "../ui/table.js" */
import { hueOf } from "../map/scale.js";
import { portName } from "../text/names.js";
import { ABSENT, grouped, scaled, shown } from "../text/units.js";
import { meter, portLink } from "../ui/bits.js";
import { table } from "../ui/table.js";

/** @typedef {Ranked & {rank: number, share: number, hue: string}} Row */

/** @param {Row} row */
function notes({ ends: [end] }) {
  const terms = end.terms.map(
    ({ name, far_end, amount }) =>
      `${amount < 1e6 && Number.isInteger(amount) ? grouped(amount) : scaled(amount, "")}\u00a0${name}${far_end ? " at the far end" : ""}`,
  );
  return [...terms, ...end.quality.split(" ").filter((word) => word && word !== "gap")].join(", ");
}

/** @type {Record<string, Column<Row>>} */
const COLUMNS = {
  rank: { title: "#", class: "muted", key: (row) => row.rank, cell: (row) => String(row.rank) },
  port: { title: "Port", key: ({ ends }) => portName(ends[0]), cell: ({ ends }) => portLink(ends[0]) },
  far: {
    title: "Far end",
    key: ({ ends: [, far] }) => (far ? portName(far) : null),
    cell: ({ ends: [, far] }) => (far ? portLink(far) : ABSENT),
  },
  value: {
    title: "At the port",
    class: "number",
    key: (row) => row.value,
    cell: (row) => meter(row.share, shown(row.unit, row.value, row.ends[0]), row.hue),
  },
  there: {
    title: "At the far end",
    class: "number",
    key: ({ ends: [, far] }) => far?.value ?? null,
    cell: ({ unit, ends: [, far] }) => shown(unit, far?.value ?? null, far),
  },
  link: { title: "Link", class: "apart", key: (row) => row.link_rate, cell: (row) => row.link_rate ?? ABSENT },
  notes: { title: "Detail", class: "notes muted", optional: true, cell: notes },
};

/** @param {{narrow?: boolean}} [options] */
export function rankingTable({ narrow = false } = {}) {
  const draw = table(
    narrow ? [COLUMNS.port, COLUMNS.far, { ...COLUMNS.value, title: "Sending" }] : Object.values(COLUMNS),
  );
  return (/** @type {Ranked[]} */ rows, /** @type {string} */ name) => {
    const highest = Math.max(Number.MIN_VALUE, ...rows.map(({ value }) => value ?? 0));
    return draw(
      rows.map((row, i) => ({
        ...row,
        rank: i + 1,
        share: (row.value ?? 0) / (row.unit === "share" ? 1 : highest),
        hue: hueOf({ name, unit: row.unit }),
      })),
    );
  };
}
