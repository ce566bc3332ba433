import { Playback } from "../../analysis/playback.js";
import { resultOf } from "../../analysis/simulate.js";
import { listSome } from "../../base/text.js";
import type { TraceOptions } from "../../config/traces/trace-options.js";
import { caveatFields, describeIgnoredLabel } from "../../report/caveats.js";
import { renderSimulation } from "../../report/simulation.js";
import type { SimJob } from "../../sim/job.js";
import { EXIT, type Io, print, printJson, styleOf, warn } from "../io.js";
import { loadPlugIn } from "../load-plug-ins.js";
import { openCluster } from "../open-cluster.js";
import { openWorkload } from "../open-workload.js";
import type { PlugInOptions } from "../plug-in-options.js";

export interface SimulateOptions extends PlugInOptions, TraceOptions {
  readonly config?: string;
  readonly scheduler?: string;
  readonly until?: number;
  readonly format: string;
}

export async function runSimulate(io: Io, path: string, options: SimulateOptions): Promise<number> {
  const scheduler = await loadPlugIn(io, options);
  // A module takes the place of FIFO, which has no file of its own to read.
  const load = { scheduler: options.schedulerModule === undefined ? options.scheduler : "fifo" };
  const loaded = openCluster(io, { ...options, ...load });
  const { workload, replacements } = await openWorkload(io, path, loaded, options);
  const playback = new Playback(loaded, workload, { untilMs: options.until, replacements, load, scheduler }).run();
  const result = resultOf(playback);
  const warnings = [...ignoredLabelWarnings(playback.simulation.jobs), ...result.notes];
  for (const warning of warnings) warn(io, warning);
  if (options.format === "json") printJson(io, { ...result, warnings, ...caveatFields(loaded.cluster) });
  else print(io, renderSimulation(styleOf(io), result));
  return result.neverFinish.length > 0 ? EXIT.neverFinishes : EXIT.fine;
}

function ignoredLabelWarnings(jobs: readonly SimJob[]): string[] {
  const namesByWarning = new Map<string, string[]>();
  for (const { label, spec } of jobs) {
    for (const warning of label.ignored.map(describeIgnoredLabel)) {
      const names = namesByWarning.get(warning) ?? [];
      namesByWarning.set(warning, names);
      names.push(spec.name);
    }
  }
  return [...namesByWarning].map(([warning, names]) => `${listSome(names)}: ${warning}`);
}
