import { Option } from "commander";
import { type CommandDefinition, configOption, formatOption, untilOption, withExamples } from "../command.js";
import type { PlanOptions } from "../plan/run-plan.js";
import { withTraceOptions } from "../trace-options.js";

export const plan: CommandDefinition = (program, io, exit) => {
  const failOn = new Option("--fail-on <what>", "exit with 1 if the plan finds this");
  const command = program
    .command("plan")
    .description("show what a change of configuration would do")
    .argument("<old>", "a directory, or a git revision such as HEAD~1 or main:conf")
    .argument("<new>", "likewise")
    .argument("[workload]", "a workload file or a trace, to play on both")
    .addOption(configOption())
    .addOption(untilOption())
    .addOption(failOn.choices(["refused", "restart", "harmful", "change"]))
    .option("--html <file>", "also write the plan as one self-contained page")
    .addOption(formatOption("markdown"))
    .action(async (old: string, next: string, workload: string | undefined, options: PlanOptions) => {
      const { runPlan } = await import("../plan/run-plan.js");
      exit(await runPlan(io, [old, next, workload], options));
    });
  withExamples(
    withTraceOptions(command),
    "lbs plan HEAD .",
    "lbs plan main:conf conf workload.yaml --format markdown --fail-on harmful",
  );
};
