import type { CheckOptions } from "../check/run-check.js";
import { type CommandDefinition, configOption, formatOption, withExamples } from "../command.js";
import { withTraceOptions } from "../trace-options.js";

export const check: CommandDefinition = (program, io, exit) => {
  const command = program
    .command("check")
    .description("prove or refute claims about your queues")
    .argument("[file]", "the check file (default: checks.yaml, beside the configuration)")
    .option("--workload <file>", "play this in place of the check file's workload")
    .addOption(configOption())
    .addOption(formatOption("junit"))
    .action(async (path: string | undefined, options: CheckOptions) => {
      const { runCheck } = await import("../check/run-check.js");
      exit(await runCheck(io, path, options));
    });
  withExamples(withTraceOptions(command), "lbs check", "lbs check policy.yaml --format junit > checks.xml");
};
