import { type CommandDefinition, configOption, formatOption, untilOption, withExamples } from "../command.js";
import type { SharesOptions } from "../shares/run-shares.js";
import { withTraceOptions } from "../trace-options.js";

export const shares: CommandDefinition = (program, io) => {
  const command = program
    .command("shares")
    .description("show what each queue really gets")
    .argument("[workload]", "play this workload first, up to --until")
    .addOption(configOption())
    .addOption(untilOption())
    .option("--compare-labels", "set MapR's shares per label beside those of the whole cluster")
    .addOption(formatOption())
    .action(async (path: string | undefined, options: SharesOptions) => {
      const { runShares } = await import("../shares/run-shares.js");
      await runShares(io, path, options);
    });
  withExamples(
    withTraceOptions(command),
    "lbs shares",
    "lbs shares workload.yaml --until 2m",
    "lbs shares --compare-labels",
  );
};
