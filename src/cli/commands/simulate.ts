import { type CommandDefinition, configOption, formatOption, untilOption, withExamples } from "../command.js";
import { withPlugInOptions } from "../plug-in-options.js";
import type { SimulateOptions } from "../simulate/run-simulate.js";
import { withTraceOptions } from "../trace-options.js";

export const simulate: CommandDefinition = (program, io, exit) => {
  const command = program
    .command("simulate")
    .description("play a workload and show what happens to its jobs")
    .argument("<workload>", "a workload file or a trace")
    .addOption(configOption())
    .addOption(untilOption())
    .option("--scheduler <name>", "use this scheduler, whatever the files choose")
    .option("--nodes <file>", "take the nodes from this SLS node file")
    .addOption(formatOption("csv"))
    .option("--summary", "print statistics even for a few jobs")
    .option("--html <file>", "also write a page of charts")
    .action(async (path: string, options: SimulateOptions) => {
      const { runSimulate } = await import("../simulate/run-simulate.js");
      exit(await runSimulate(io, path, options));
    });
  withExamples(
    withTraceOptions(withPlugInOptions(command)),
    "lbs simulate workload.yaml --until 10m",
    "lbs simulate day.tsv.gz --queues etl=3,adhoc=1 --users 20 --html day.html",
  );
};
