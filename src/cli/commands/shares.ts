import { UsageError } from "../../base/finding.js";
import type { TraceOptions } from "../../config/traces/trace-options.js";
import { type CommandDefinition, configOption, formatOption, untilOption, withExamples } from "../command.js";
import { hint, type Io, print, printJson, styleOf } from "../io.js";
import { withTraceOptions } from "../trace-options.js";

interface SharesOptions extends TraceOptions {
  readonly config?: string;
  readonly until?: number;
  readonly compareLabels?: boolean;
  readonly format: string;
}

export const shares: CommandDefinition = (program, io) => {
  const command = program
    .command("shares")
    .description("show what each queue really gets")
    .argument("[workload]", "play this workload first, up to --until")
    .addOption(configOption())
    .addOption(untilOption())
    .option("--compare-labels", "set MapR's shares per label beside those of the whole cluster")
    .addOption(formatOption())
    .action((path: string | undefined, options: SharesOptions) => showShares(io, path, options));
  withExamples(
    withTraceOptions(command),
    "lbs shares",
    "lbs shares workload.yaml --until 2m",
    "lbs shares --compare-labels",
  );
};

async function showShares(io: Io, path: string | undefined, options: SharesOptions): Promise<void> {
  if ((path === undefined) !== (options.until === undefined)) {
    throw new UsageError(
      "a workload and --until go together",
      "name both, as in `lbs shares workload.yaml --until 2m`, or neither",
    );
  }
  const [{ openCluster }, { openWorkload }, { queueShares }, { notesOnShares, renderShares }, { caveatFields }] =
    await Promise.all([
      import("../open-cluster.js"),
      import("../open-workload.js"),
      import("../../analysis/shares.js"),
      import("../../report/shares.js"),
      import("../../report/caveats.js"),
    ]);
  const loaded = openCluster(io, options);
  const opened = path === undefined ? undefined : await openWorkload(io, path, loaded, options);
  const moment = { untilMs: options.until ?? 0, replacements: opened?.replacements };
  const caveats = caveatFields(loaded.cluster, opened?.assumptions);
  if (options.compareLabels) {
    const [{ compareShares }, { renderComparedShares }] = await Promise.all([
      import("../../analysis/compare-shares.js"),
      import("../../report/compared-shares.js"),
    ]);
    const comparison = compareShares(loaded, opened?.workload, moment);
    if (options.format === "json") return printJson(io, { ...comparison, ...caveats });
    return print(io, renderComparedShares(styleOf(io), comparison));
  }
  const queues = queueShares(loaded, opened?.workload, moment);
  if (options.format === "json") return printJson(io, { queues, ...caveats });
  const groupWord = loaded.cluster.labelling.kind === "mapr" ? "label" : "partition";
  print(io, renderShares(styleOf(io), queues, { showUse: opened !== undefined, groupWord }));
  for (const note of notesOnShares(loaded.cluster, queues)) hint(io, `note: ${note}`);
}
