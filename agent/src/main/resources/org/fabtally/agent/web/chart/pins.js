/** @import {FabricEvent, Mark} from "../api/types.js" */
/** @import {Course, Stretch} from "./steps.js" */
import { sentence } from "../text/names.js";
import { grouped } from "../text/units.js";

/**
 * Something to point out at a time, or over a stretch of it.
 *
 * @typedef {{glyph: string, label: string, colour: string}} PinKind
 * @typedef {Stretch & {kind: PinKind, text: string}} Pin
 */

/** @type {Record<string, PinKind>} */
const EVENTS = {
  link_down: { glyph: "▼", label: "link down", colour: "--critical" },
  link_up: { glyph: "▲", label: "link up", colour: "--ok" },
  link_rate_changed: { glyph: "◆", label: "rate changed", colour: "--warning" },
};

/** @type {Record<string, PinKind>} */
const FLAGS = {
  saturated: { glyph: "S", label: "counter full, so at least this much", colour: "--warning" },
  reset: { glyph: "R", label: "counter reset", colour: "--warning" },
  cleared: { glyph: "C", label: "counter cleared", colour: "--muted" },
  too_fast: { glyph: "!", label: "faster than the link", colour: "--critical" },
  gap: { glyph: "G", label: "readings missed", colour: "--muted" },
};

/** @type {Record<string, PinKind>} */
const MARKS = { repaired: { glyph: "✓", label: "marked repaired", colour: "--ok" } };

const OTHER_EVENT = { glyph: "●", label: "other event", colour: "--muted" };
const OTHER_MARK = { glyph: "M", label: "marked for maintenance, or as down", colour: "--muted" };

/** @param {string} time @param {PinKind} kind @param {string} text @returns {Pin} */
const pinAt = (time, kind, text) => ({ fromMs: Date.parse(time), toMs: Date.parse(time), kind, text });

/** The readings' own flags already show what happened to counters. Earlier pins win a crowded spot. @param {FabricEvent[]} events */
export const eventPins = (events) =>
  events
    .filter(({ kind }) => !kind.startsWith("counter_"))
    .map(({ time, kind, text, count = 1 }) =>
      pinAt(
        time,
        EVENTS[kind] ?? OTHER_EVENT,
        count > 1 ? `${text} (and ${grouped(count - 1)} more of this kind)` : text,
      ),
    )
    .sort((a, b) => Number(a.kind === OTHER_EVENT) - Number(b.kind === OTHER_EVENT));

/** @param {Mark[]} marks */
export const markPins = (marks) =>
  marks
    .filter(({ state }) => state !== "undone")
    .map(({ time, type, author, reason }) =>
      pinAt(time, MARKS[type] ?? OTHER_MARK, `Marked ${type} by ${author}${reason ? `: ${reason}` : "."}`),
    );

/**
 * A flag that lasts for several steps is one pin.
 *
 * @param {Course} course
 * @param {(counter: string) => boolean} concerns whether a counter is behind the chart
 */
export function flagPins({ steps, holes }, concerns) {
  const afterHole = new Set(holes.map(({ toMs }) => toMs));
  /** @type {Pin[]} */
  const pins = [];
  /** @type {Map<string, Pin>} */
  const lasting = new Map();
  for (const { fromMs, toMs, row } of steps) {
    for (const word of row.quality.split(" ")) {
      const [flag, counter] = word.split(":");
      const kind = FLAGS[flag];
      const before = lasting.get(word);
      if (!kind || (counter ? !concerns(counter) : afterHole.has(fromMs))) {
        continue;
      }
      if (before?.toMs === fromMs) {
        before.toMs = toMs;
      } else {
        const text = sentence(kind.label) + (counter ? `: ${counter}` : "");
        const pin = { fromMs: flag === "saturated" ? fromMs : toMs, toMs, kind, text };
        pins.push(pin);
        if (flag === "saturated") {
          lasting.set(word, pin);
        }
      }
    }
  }
  return pins;
}
