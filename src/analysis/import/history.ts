import { formatDuration, plural } from "../../base/units.js";
import { sizeFields } from "../../config/yaml/write-yaml.js";
import { ENDED_STATES } from "./evidence.js";
import type { JobContext } from "./holdings.js";
import { jobLines } from "./live-jobs.js";
import { type AddNote, TWIN_FILES } from "./notes.js";
import type { Application } from "./reply-schemas.js";

const FILE = TWIN_FILES.history;

/** Of an application that has ended, only its times and its memory-seconds and core-seconds are left. */
export function historyOf(
  applications: readonly Application[],
  context: JobContext,
  largestMb: number,
  note: AddNote,
): { lines: string[]; count: number } {
  const ended = applications.filter(({ state }) => ENDED_STATES.includes(state));
  const ran = ended.filter((app) => app.startedTime > 0 && app.memorySeconds > 0 && runMs(app) > 0);
  if (ran.length < ended.length) {
    const count = plural(ended.length - ran.length, "ended application");
    note("left-out", FILE, `${count} for which no use of the cluster is reported`);
  }
  if (ran.length > 0) {
    note(
      "estimated",
      FILE,
      "every job's shape: like containers of one core that hold its average use for its whole run",
    );
  }
  const lines = ran.flatMap((app) => {
    const seconds = runMs(app) / 1000;
    const heldMb = app.memorySeconds / seconds;
    const count = Math.max(1, Math.round(app.vcoreSeconds / seconds), Math.ceil(heldMb / largestMb));
    const memory = Math.max(1, Math.round(heldMb / count / context.stepMb)) * context.stepMb;
    const size = sizeFields({ memoryMb: Math.min(memory, largestMb), vcores: 1 });
    // A job lasts only as long as its containers, so it needs one beside its master.
    const containers = { count: Math.max(1, count - 1), ...size, duration: formatDuration(Math.ceil(seconds) * 1000) };
    const submitMs = Math.round((app.startedTime - ran[0]!.startedTime) / 1000) * 1000;
    return jobLines(app, submitMs, context, { am: size, containers });
  });
  return { lines, count: ran.length };
}

function runMs({ startedTime, launchTime, finishedTime }: Application): number {
  return finishedTime - (launchTime || startedTime);
}
