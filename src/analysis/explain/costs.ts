import { formatDuration, plural } from "../../base/units.js";
import type { Outcome } from "./situation.js";

/** What a job loses by a change, in words that follow its name; nothing if it loses nothing. */
export function describeLoss(before: Outcome, after: Outcome): string | undefined {
  if (before.status !== after.status && (after.status === "rejected" || after.status === "killed"))
    return `is ${after.status}`;
  if (before.finishMs !== undefined) {
    if (after.finishMs === undefined) return "has not finished";
    return after.finishMs > before.finishMs
      ? `finishes ${formatDuration(after.finishMs - before.finishMs)} later`
      : undefined;
  }
  if (after.finishMs === undefined && after.held < before.held)
    return `holds ${plural(after.held, "container")}, not ${before.held}`;
  return after.preempted > before.preempted
    ? `loses ${plural(after.preempted - before.preempted, "container")} to preemption`
    : undefined;
}

/** How a job fares with a fix, in words that follow "it". */
export function describeGain(before: Outcome, after: Outcome): string {
  if (after.finishMs !== undefined) return `finishes at ${formatDuration(after.finishMs)}`;
  const holds = `holds ${plural(after.held, "container")}`;
  return before.held === 0
    ? `starts at ${formatDuration(after.startMs!)} and ${holds}`
    : `${holds}, not ${before.held}`;
}
