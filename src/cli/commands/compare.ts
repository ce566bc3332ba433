import { InvalidArgumentError } from "commander";
import { unique } from "../../base/collections.js";
import { type CommandDefinition, configOption, formatOption, untilOption, withExamples } from "../command.js";
import type { CompareOptions } from "../compare/run-compare.js";
import { withPlugInOptions } from "../plug-in-options.js";
import { withTraceOptions } from "../trace-options.js";

export const compare: CommandDefinition = (program, io, exit) => {
  const command = program
    .command("compare")
    .description("play one workload under several schedulers")
    .argument("<workload>", "a workload file or a trace")
    .option("--scheduler <names>", "which ones, as in fifo,fair (default: all)", nameList)
    .addOption(configOption())
    .addOption(untilOption())
    .addOption(formatOption())
    .action(async (path: string, options: CompareOptions) => {
      const { runCompare } = await import("../compare/run-compare.js");
      exit(await runCompare(io, path, options));
    });
  withExamples(
    withTraceOptions(withPlugInOptions(command)),
    "lbs compare workload.yaml --scheduler fifo,fair,capacity",
  );
};

function nameList(text: string, earlier: readonly string[] = []): string[] {
  const names = text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  if (names.length === 0) throw new InvalidArgumentError("Name at least one, as in fifo,fair.");
  return unique([...earlier, ...names]);
}
