import { Option } from "commander";
import { memoryArgument } from "../arguments.js";
import { type CommandDefinition, formatOption, untilOption, withExamples } from "../command.js";
import type { MigrateFlags } from "../migrate/run-migrate.js";
import { withTraceOptions } from "../trace-options.js";

export const migrate: CommandDefinition = (program, io, exit) => {
  const command = program
    .command("migrate")
    .description("convert a cluster to the Capacity Scheduler, and show what changes")
    .argument("<out>", "a new directory for the converted files")
    .argument("[workload]", "a workload file or a trace to translate and play (default: a generated one)")
    .addOption(new Option("--to <scheduler>", "what to convert to").choices(["capacity"]).makeOptionMandatory())
    .option(
      "--config <path>",
      "the Hadoop configuration directory, or one Fair allocation file (default: $HADOOP_CONF_DIR, else the current directory)",
    )
    .option("--workload <file>", "the same as the second argument")
    .option(
      "--keep-label <expression>",
      "a MapR job label that must still work; may be repeated",
      (text, earlier: string[] = []) => [...earlier, text],
    )
    .option("--slot-memory <size>", "what an MRv1 slot becomes, with 1 vcore (default: 1g)", memoryArgument)
    .addOption(untilOption())
    .addOption(formatOption())
    .action(async (out: string, workload: string | undefined, flags: MigrateFlags) => {
      const { runMigrate } = await import("../migrate/run-migrate.js");
      exit(await runMigrate(io, out, { ...flags, workload: workload ?? flags.workload }));
    });
  withExamples(
    withTraceOptions(command),
    "lbs migrate --to capacity ../new workload.yaml",
    "lbs migrate --to capacity new --config fair-scheduler.xml",
  );
};
