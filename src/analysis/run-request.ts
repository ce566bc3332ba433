import { sumOf } from "../base/collections.js";
import { throwIfFatal } from "../base/finding.js";
import { type ConfigFiles, directoryPrefix, memoryFiles } from "../config/files.js";
import type { LoadedCluster, LoadOptions } from "../config/load-cluster.js";
import { loadCluster } from "../load.js";
import type { Workload } from "../model/workload.js";
import type { PlayOptions } from "./playback.js";

/** The files of a configuration directory, as plain data. */
export interface FileBundle {
  /** What messages put before a file's name. */
  readonly prefix: string;
  readonly contents: Readonly<Record<string, Uint8Array | string>>;
}

/** One independent run, as plain data, so that a worker thread can take it. */
export interface RunRequest extends Pick<PlayOptions, "untilMs" | "load" | "replacements"> {
  readonly files: FileBundle;
  readonly workload: Workload;
}

export function loadBundle({ prefix, contents }: FileBundle, options?: LoadOptions): LoadedCluster {
  const pathOf = (name: string): string => (name.startsWith("/") ? name : prefix + name);
  const loaded = loadCluster({ ...memoryFiles(contents), pathOf }, options);
  throwIfFatal(loaded.findings, loaded.sources);
  return loaded;
}

/** Every file that the loader reads with these options. */
export function bundleOf(files: ConfigFiles, options?: LoadOptions): FileBundle {
  const contents = new Map<string, Uint8Array>();
  const read = (name: string): Uint8Array | undefined => {
    const bytes = files.read(name);
    if (bytes) contents.set(name, bytes);
    return bytes;
  };
  loadCluster({ ...files, read }, options);
  return { prefix: directoryPrefix(files), contents: Object.fromEntries(contents) };
}

export function containerCount({ jobs }: Workload): number {
  return sumOf(jobs, ({ stages }) => sumOf(stages, ({ count }) => count));
}
