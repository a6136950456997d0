/** @import {Status} from "../api/types.js" */
import { length } from "../text/times.js";
import { ABSENT, counted, grouped, scaled } from "../text/units.js";
import { badge, facts, meter } from "../ui/bits.js";
import { panel } from "../ui/panel.js";

const VERDICTS = { keeping_up: "Keeping up", falling_behind: "Falling behind", not_recording: "Not recording" };
const LOST_SWEEPS = ["sweeps_missed", "sweeps_dropped", "sweeps_unstored"];

/** Whether the agent keeps up. It is always about the present. */
export const agentHealth = () =>
  panel({ title: "The agent, now", load: (round) => round.ask("status"), draw: describe });

/** @param {Status} status */
function describe(status) {
  const { agent, last_sweep: sweep, storage } = status;
  const busy = sweep && agent ? sweep.duration_ms / agent.interval_ms : 0;
  const lost = LOST_SWEEPS.reduce((sum, name) => sum + (agent?.counts[name] ?? 0), 0);
  const oldest = Object.values(storage.tiers).flatMap(({ from }) => (from ? [Date.parse(from)] : []));
  const cap = storage.disk_cap_bytes;
  const state = badge(status.verdict === "keeping_up" ? "ok" : "warning", VERDICTS[status.verdict]);
  return facts([
    ["State", [status.state === "standby" && "Standby ", state]],
    [
      "Last sweep",
      sweep && agent ? meter(busy, `${length(sweep.duration_ms)} of ${length(agent.interval_ms)}`) : ABSENT,
    ],
    ["Ports", sweep ? `${grouped(sweep.ports_read)} read, ${grouped(sweep.ports_failed)} silent` : ABSENT],
    ["Lost since it started", counted(lost, "sweep")],
    ["History", oldest.length > 0 ? length(Date.parse(status.time) - Math.min(...oldest)) : "none yet"],
    [
      "Disk",
      cap
        ? meter(storage.size_bytes / cap, `${scaled(storage.size_bytes, "B")} of ${scaled(cap, "B")}`)
        : scaled(storage.size_bytes, "B"),
    ],
  ]);
}
