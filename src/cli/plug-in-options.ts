import type { Command } from "commander";

export interface PlugInOptions {
  readonly schedulerModule?: string;
  readonly weightAdjuster?: string;
}

/** These flags are the only way in which code of a user's is ever run. */
export function withPlugInOptions(command: Command): Command {
  return command
    .option("--scheduler-module <file>", "run this MRv1 scheduler of your own")
    .option("--weight-adjuster <file>", "run this in MRv1's Fair Scheduler");
}
