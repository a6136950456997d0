/** @import {Job, JobHost} from "../api/types.js" */
/** @import {Child} from "../ui/dom.js" */
/** @import {Column} from "../ui/table.js" */
/** @import {Opener} from "./index.js" */
import { chartStack } from "../chart/chartStack.js";
import { TRAFFIC, WORST_WAIT } from "../chart/kinds.js";
import { eventTable } from "../parts/eventTable.js";
import { findingList } from "../parts/findingList.js";
import { hrefTo } from "../state/address.js";
import { words } from "../text/names.js";
import { ABSENT, counted, grouped, percent, shown } from "../text/units.js";
import { badge, verdict } from "../ui/bits.js";
import { h } from "../ui/dom.js";
import { empty, group, panel } from "../ui/panel.js";
import { table } from "../ui/table.js";

/** @type {Record<string, [string, string]>} */
const VERDICTS = {
  affected: ["critical", "The fabric affected this job"],
  no_evidence: ["ok", "No evidence that the fabric affected this job"],
  not_enough_data: ["unknown", "Not enough data to tell"],
};

/** @param {string} title @param {(host: JobHost) => number | null} key @param {(value: number, host: JobHost) => string | Node} text @returns {Column<JobHost>} */
const number = (title, key, text) => ({
  title,
  key,
  class: "number",
  cell(host) {
    const value = key(host);
    return value === null ? ABSENT : text(value, host);
  },
});

const bytes = (/** @type {number} */ value, /** @type {JobHost} */ host) => shown("bytes", value, host);
const wait = (/** @type {number} */ value, /** @type {JobHost} */ host) =>
  shown("share", value, { approximate: host.wait_approximate });
const faults = (/** @type {number} */ value) => h("span", value > 0 ? "alarming" : "muted", grouped(value));

/** @type {Column<JobHost>[]} */
const HOST_COLUMNS = [
  {
    title: "Host",
    key: ({ host }) => host,
    cell: ({ host, straggler }) => [
      h("a", { href: hrefTo("host", { select: host }) }, host),
      " ",
      straggler && badge("warning", "Straggler"),
    ],
  },
  number("Sent", (host) => host.transmit_data_bytes, bytes),
  number("Received", (host) => host.receive_data_bytes, bytes),
  number("Wait out", (host) => host.transmit_wait_share, wait),
  number("Wait in", (host) => host.receive_wait_share, wait),
  number("Errors", (host) => host.errors, faults),
  number("Discards", (host) => host.discards, faults),
  number("Time read", (host) => host.coverage, percent),
];

/** @type {Opener} */
export function jobView(select, setTitle) {
  setTitle("Job report");
  const form = { element: hostForm(select), refresh() {} };
  if (select.length === 0) {
    return { part: form, downloads: () => [] };
  }
  const findings = findingList();
  const hosts = table(HOST_COLUMNS);
  const events = eventTable(10);
  const charts = chartStack([TRAFFIC, WORST_WAIT]);
  /** @param {string} title @param {(job: Job) => Child | Child[]} draw */
  const section = (title, draw) =>
    panel({ title, load: async (round) => (await round.over("job", { select })).jobs[0], draw });
  const judgement = panel({
    class: "card",
    load: (round) => round.over("job", { select }),
    draw: ({ note, jobs: [job] }) => [
      verdict(
        ...(VERDICTS[job.verdict] ?? ["unknown", job.verdict]),
        job.reasons.map((reason) => h("p", "", reason)),
      ),
      job.unmatched.length > 0 &&
        h(
          "p",
          "note",
          `No adapter matches ${counted(job.unmatched.length, "host")}: ${job.unmatched.slice(0, 30).join(", ")}.`,
        ),
      h("p", "note", note),
    ],
  });
  const trouble = section("Trouble on its links", (job) => {
    const counting = job.findings
      .filter(({ counts }) => counts)
      .sort((a, b) => Number(b.severity === "critical") - Number(a.severity === "critical"));
    const others = job.findings.filter(({ counts }) => !counts);
    return [
      counting.length > 0 ? findings(counting) : empty("No finding bears on the verdict."),
      ...others.slice(0, 10).map(({ summary }) => h("p", "note", `Not counted: ${summary}.`)),
    ];
  });
  const course = panel({
    title: "Its hosts together",
    load: (round) => round.over("timeline", { select, only: "traffic,wait", ends: "both" }),
    draw: (timeline) => charts(timeline),
  });
  return {
    part: group(
      "stack",
      form,
      judgement,
      group("columns", trouble, course),
      section("Hosts", (job) => hosts(job.hosts)),
      section("Events", (job) => [
        job.events.length > 0 ? events(job.events) : empty("Nothing happened to its links."),
        job.events_left_out > 0 &&
          h("p", "note", `${counted(job.events_left_out, "more event is", "more events are")} left out.`),
      ]),
    ),
    downloads: ({ parameters }) => [
      { title: "A row for each host", route: "job", parameters: { ...parameters, select } },
    ],
  };
}

/** @param {string[]} select */
function hostForm(select) {
  const hosts = h(
    "textarea",
    {
      name: "hosts",
      rows: select.length > 0 ? 1 : 4,
      required: true,
      spellcheck: "false",
      placeholder: "cn[001-064],gpu07",
    },
    select.join(" "),
  );
  const form = h(
    "form",
    "card fields job",
    h("label", "", "The job's hosts: a Slurm host list, or a list of names", hosts),
    h("button", "primary", "Report"),
    h("small", "", "Set the job's start and end with the time control above."),
  );
  hosts.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      form.requestSubmit();
    }
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // Names that are joined make one host list, in which a host without an adapter is noted and not an error.
    const names = words(hosts.value.replace(/^\s*NodeList=/i, ""));
    const plain = names.every((name) => /^(?!0x)[\w.,[\]-]+$/i.test(name));
    location.hash = hrefTo("job", { select: plain && names.length > 0 ? names.join(",") : names });
  });
  return form;
}
