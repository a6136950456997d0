// The parts of the answers under /api/v1 that the page reads. Times are ISO 8601 in UTC.

/**
 * @typedef {{guid: string, port: number, name: string}} End
 * @typedef {{from: string, to: string, resolution_ms: number}} Coverage
 * @typedef {{name: string, kind: string, unit: string, threshold: number | null}} Measure
 * @typedef {{time: string, kind: string, guid?: string | null, port?: number | null, text: string, count?: number}} FabricEvent
 * @typedef {{id: number, type: string, state: string, time: string, author: string, reason: string}} Mark
 */

/**
 * @typedef {object} Finding
 * @property {string} kind
 * @property {string} severity
 * @property {string} summary
 * @property {string} advice
 * @property {End[]} ends
 * @property {string} [since]
 * @property {boolean} [since_or_earlier]
 * @property {string | null} [until]
 * @property {string[]} [evidence]
 * @property {Record<string, string>} [cable]
 */

/**
 * @typedef {object} Check
 * @property {string} status
 * @property {string} headline
 * @property {number} cables
 * @property {Finding[]} findings
 * @property {Finding[]} silenced
 * @property {{mark: number, verdict: string}[]} repairs
 * @property {string[]} notes
 */

/**
 * @typedef {object} Status
 * @property {string} time
 * @property {"keeping_up" | "falling_behind" | "not_recording"} verdict
 * @property {string} state
 * @property {{detail: string, interval_ms: number, started: string, counts: Record<string, number>} | null} agent
 * @property {{switches: number, adapters: number, links_up: number, links_down: number, links_not_seen: number}} fabric
 * @property {{time: string, duration_ms: number, ports_read: number, ports_failed: number} | null} last_sweep
 * @property {Storage} storage
 *
 * @typedef {object} Storage
 * @property {number} size_bytes
 * @property {number | null} disk_cap_bytes
 * @property {string | null} paused_because
 * @property {string | null} clock_trouble
 * @property {Record<string, {from: string | null}>} tiers
 */

/**
 * @typedef {object} TimelineRow
 * @property {string} time
 * @property {number} elapsed_ms
 * @property {number} ports
 * @property {number} ports_after_gap
 * @property {number | null} transmit_bytes_per_second
 * @property {number | null} receive_bytes_per_second
 * @property {number | null} peak_transmit_bytes_per_second
 * @property {number | null} peak_receive_bytes_per_second
 * @property {number | null} capacity_bytes_per_second
 * @property {number | null} wait_share
 * @property {boolean} wait_approximate
 * @property {number | null} errors_per_second
 * @property {Record<string, number>} errors
 * @property {string} quality
 * @property {number | null} link_quality
 *
 * @typedef {Coverage & {ports: number, rows: TimelineRow[]}} Timeline
 */

/**
 * @typedef {(number | null)[]} Values
 * @typedef {[number, string, string | null, number | null, number | null, Values, Values, string]} PackedPort
 * @typedef {{guid: string, name: string, type: string, tier: number, seen: boolean, ports: PackedPort[]}} PackedNode
 * @typedef {Coverage & {measures: Measure[], nodes: PackedNode[]}} PackedMap
 */

/**
 * @typedef {End & {value: number | null, lower_bound: boolean, approximate: boolean, quality: string, terms: Term[]}} RankedEnd
 * @typedef {{name: string, far_end: boolean, amount: number}} Term
 * @typedef {{value: number | null, ends: RankedEnd[], unit: string, link_rate: string | null}} Ranked
 * @typedef {{guid: string, port: number, quality: string} & Record<string, unknown>} PortCounters
 * @typedef {{name: string, kind: string, ports: number}} GroupRow
 * @typedef {{group: string, mean: number | null, p95: number | null, peak: number | null}} LoadRow
 * @typedef {{name: string, guid: string, type: string, ports: string}} NodeRow
 */

/**
 * @typedef {object} JobHost
 * @property {string} host
 * @property {number} coverage
 * @property {number | null} transmit_data_bytes
 * @property {number | null} receive_data_bytes
 * @property {boolean} lower_bound
 * @property {boolean} straggler
 * @property {number | null} transmit_wait_share
 * @property {number | null} receive_wait_share
 * @property {boolean} wait_approximate
 * @property {number | null} errors
 * @property {number | null} discards
 *
 * @typedef {object} Job
 * @property {string} from
 * @property {string} to
 * @property {string} verdict
 * @property {string[]} reasons
 * @property {string[]} unmatched
 * @property {JobHost[]} hosts
 * @property {(Finding & {counts: boolean})[]} findings
 * @property {FabricEvent[]} events
 * @property {number} events_left_out
 */

/**
 * Each query's route and answer, under the name that the page asks for it by.
 *
 * @typedef {object} Answers
 * @property {{control: boolean, control_offered: boolean}} access
 * @property {Check} check
 * @property {{ports: PortCounters[]}} counters
 * @property {FabricEvent[]} events
 * @property {GroupRow[] | NodeRow[] | LoadRow[]} group
 * @property {{note: string, jobs: Job[]}} job
 * @property {PackedMap} map
 * @property {Mark[]} marks
 * @property {Measure[]} measures
 * @property {Status} status
 * @property {Timeline} timeline
 * @property {Ranked[]} top
 *
 * @typedef {Record<string, string | number | string[] | null | undefined>} Parameters
 */

export {};
