import { dirname, resolve } from "node:path";
import type { Finding } from "../base/finding.js";
import type { LoadedCluster } from "../config/load-cluster.js";
import type { TraceOptions } from "../config/traces/trace-options.js";
import { readWorkload } from "../config/workload/read-workload.js";
import type { Workload } from "../model/workload.js";
import { attempt, readBounded, readSource } from "./disk.js";
import type { Io } from "./io.js";
import { requireUsable } from "./open-cluster.js";

export interface OpenedWorkload {
  readonly workload: Workload;
  /** The files that its events put in place, which lie beside it. */
  readonly replacements: Readonly<Record<string, Uint8Array>>;
  /** What was assumed in reading a trace, a sentence each. They are already on stderr; put them in JSON too. */
  readonly assumptions: readonly string[];
}

/** Reads a workload file or a trace, whichever it is. `options` are those that `withTraceOptions` declares. */
export function openWorkload(
  io: Io,
  path: string,
  loaded: LoadedCluster,
  options: TraceOptions = {},
): Promise<OpenedWorkload> {
  void options;
  const source = readSource(io, path);
  const findings: Finding[] = [];
  const workload = readWorkload(source, loaded, (finding) => findings.push(finding));
  requireUsable(io, findings, new Map([...loaded.sources, [source.file, source]]));
  const names = workload.events.flatMap((event) => (event.kind === "replace-file" ? [event.replacement] : []));
  const read = (name: string): Uint8Array =>
    attempt(`read ${name}, which ${path} names`, () => readBounded(resolve(io.cwd, dirname(path), name)));
  return Promise.resolve({
    workload,
    replacements: Object.fromEntries(names.map((name) => [name, read(name)])),
    assumptions: [],
  });
}
