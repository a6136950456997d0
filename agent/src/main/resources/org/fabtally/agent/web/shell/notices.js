/** @import {Status} from "../api/types.js" */
import { setToken, token } from "../api/token.js";
import { sentence } from "../text/names.js";
import { length, moment } from "../text/times.js";
import { h } from "../ui/dom.js";
import { icon, statusIcon } from "../ui/icons.js";

const INTERVALS_UNTIL_STALE = 3;

/** Why the newest figures cannot be trusted, if they cannot. @param {Status} status */
export function agentTrouble({ state, agent, storage, last_sweep: sweep, time }) {
  if (storage.paused_because) {
    return `Recording is paused: ${storage.paused_because}`;
  }
  if (storage.clock_trouble) {
    return storage.clock_trouble;
  }
  if (state !== "collecting" && state !== "standby") {
    return `The agent's state is “${state.replaceAll("_", " ")}”. ${sentence(agent?.detail ?? "")}`;
  }
  if (!sweep || !agent) {
    return "No sweep is stored yet.";
  }
  const ageMs = Date.parse(time) - Date.parse(sweep.time) - sweep.duration_ms;
  const stale = ageMs > INTERVALS_UNTIL_STALE * Math.max(agent.interval_ms, sweep.duration_ms, 1000);
  return stale ? `The newest sweep is ${length(ageMs)} old.` : null;
}

/** @param {string} status @param {string} text */
export const notice = (status, text) => h("p", `notice ${status}`, statusIcon(status), h("span", "", text));

/** @param {number | null} answeredMs */
export const unreachableNotice = (answeredMs) =>
  notice(
    "critical",
    `The agent does not answer. ${answeredMs ? `What is shown is from ${moment(answeredMs)}. ` : ""}This page keeps trying.`,
  );

/** @param {() => void} retry */
export function tokenForm(retry) {
  const input = h("input", {
    type: "password",
    name: "token",
    required: true,
    autocomplete: "off",
    pattern: "\\s*[!-~]+\\s*",
  });
  const form = h(
    "form",
    "card gate fields",
    icon("lock"),
    h("h2", "", token() ? "The agent refused that token" : "This agent needs a token"),
    h("p", "", "Ask whoever runs it. The token is kept until this tab is closed."),
    h("label", "", "Token", input),
    h("button", "primary", "Open"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    setToken(input.value);
    retry();
  });
  return form;
}
