import { durationArgument } from "../arguments.js";
import { type CommandDefinition, configOption, formatOption, withExamples } from "../command.js";
import type { AdvanceOptions } from "../state/advance.js";

export const advance: CommandDefinition = (program, io) => {
  const command = program
    .command("advance")
    .description("let time pass on the virtual cluster")
    .argument("<time>", "how much, such as 30s or 5m", durationArgument)
    .addOption(configOption())
    .addOption(formatOption())
    .action(async (byMs: number, options: AdvanceOptions) => {
      const { runAdvance } = await import("../state/advance.js");
      await runAdvance(io, byMs, options);
    });
  withExamples(command, "lbs advance 5m");
};
