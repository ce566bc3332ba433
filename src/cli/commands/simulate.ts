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
    .addOption(formatOption())
    .action(async (path: string, options: SimulateOptions) => {
      const { runSimulate } = await import("../simulate/run-simulate.js");
      exit(await runSimulate(io, path, options));
    });
  withExamples(withTraceOptions(withPlugInOptions(command)), "lbs simulate workload.yaml --until 10m");
};
