import { type CommandDefinition, configOption, formatOption, withExamples } from "../command.js";
import type { NodesOptions } from "../nodes/run-nodes.js";

export const nodes: CommandDefinition = (program, io) => {
  const command = program
    .command("nodes")
    .description("list the nodes where a job with this label would run")
    .argument("[expression]", "a MapR label expression, or an Apache partition")
    .option("--label <label>", "the same as the argument")
    .option("--queue <queue>", "combine it with this queue's label and policy")
    .option("--user <user>", "who submits to the queue (default: you)")
    .addOption(configOption())
    .addOption(formatOption())
    .action(async (expression: string | undefined, options: NodesOptions) => {
      const { runNodes } = await import("../nodes/run-nodes.js");
      await runNodes(io, expression, options);
    });
  withExamples(command, "lbs nodes 'big && !slow'", "lbs nodes good --queue Marketing.Reports");
};
