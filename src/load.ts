import type { ConfigFiles } from "./config/files.js";
import { type LoadedCluster, type LoadOptions, loadWith } from "./config/load-cluster.js";
import { SCHEDULERS } from "./scheduler/scheduler-list.js";

/** The one loader: every command sees a configuration directory through it. It reports problems and never throws. */
export function loadCluster(files: ConfigFiles, options: LoadOptions = {}): LoadedCluster {
  return loadWith(SCHEDULERS, files, options);
}
