import { type CommandDefinition, configOption, formatOption, withExamples } from "../command.js";
import type { LintOptions } from "../lint/run-lint.js";

export const lint: CommandDefinition = (program, io, exit) => {
  const command = program
    .command("lint")
    .description("report every problem in configuration directories or files")
    .argument("[path...]", "directories or single files (default: the configuration directory)")
    .addOption(configOption())
    .addOption(formatOption("sarif", "github"))
    .option("--strict", "fail on warnings too")
    .option("--fix", "make the safe edits in place, and report what is left")
    .option("--settings <file>", "which rules to apply (default: the nearest .lbs-lint.yaml)")
    .action(async (paths: string[], options: LintOptions) => {
      const { runLint } = await import("../lint/run-lint.js");
      exit(await runLint(io, paths, options));
    });
  withExamples(command, "lbs lint", "lbs lint --fix node.labels", "lbs lint clusters/ --strict --format github");
};
