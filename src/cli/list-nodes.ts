import { type Finding, InputError, UsageError } from "../base/finding.js";
import { didYouMean, nearest } from "../base/nearest.js";
import { describeOrigin, type Setting } from "../base/setting.js";
import { Source } from "../base/source.js";
import { listSome } from "../base/text.js";
import { plural } from "../base/units.js";
import type { LoadedCluster } from "../config/load-cluster.js";
import { readSiteJobLabel } from "../config/mapr/job-label.js";
import { readExpression } from "../config/mapr/queue-labels.js";
import { type Expression, formatExpression, satisfies } from "../labels/expression.js";
import { unknownLabels } from "../labels/policy.js";
import { mayAccess } from "../model/capacity.js";
import type { Cluster } from "../model/cluster.js";
import { effectiveLabel } from "../model/labelling.js";
import { type Node, NO_PARTITION } from "../model/node.js";
import { findQueue, type Queue, type QueueLabels } from "../model/queue.js";
import { caveatFields, describeIgnoredLabel } from "../report/caveats.js";
import { renderTable } from "../report/table.js";
import type { ChosenQueue } from "./choose-queue.js";
import { EXIT, hint, type Io, print, printJson, styleOf, warn } from "./io.js";
import { openCluster } from "./open-cluster.js";

export interface NodesOptions {
  readonly queue?: string;
  readonly user?: string;
  readonly config?: string;
  readonly format: string;
}

interface Selection {
  /** What a node must satisfy, or the partition asked for; `null` for no restriction. */
  readonly expression: string | null;
  readonly nodes: readonly Node[];
  /** How the answer was reached. */
  readonly steps: readonly string[];
  readonly warnings: readonly string[];
}

const NO_QUEUE: QueueLabels = { label: undefined, labelPolicy: { property: "--queue", value: "AND" } };

export async function listNodes(io: Io, text: string | undefined, options: NodesOptions): Promise<number> {
  const loaded = openCluster(io, options);
  const { cluster } = loaded;
  const chosen = await openQueue(io, loaded, text, options);
  const queue = chosen?.queue;
  const {
    expression,
    nodes,
    steps,
    warnings: aboutLabels,
  } = cluster.labelling.kind === "partitions"
    ? selectByPartition(cluster, text, queue)
    : selectByLabel(loaded, text, queue);
  const warnings = [...(chosen?.warnings ?? []), ...aboutLabels];
  if (queue && !queue.isLeaf)
    hint(io, `${queue.path} takes no jobs itself; this holds for its children that change nothing`);
  for (const step of steps) hint(io, step);
  for (const warning of warnings) warn(io, warning);
  const rows = nodes.map(({ host, labels, partition }) => ({
    host,
    labels: partition === NO_PARTITION ? labels : [partition],
  }));
  if (options.format === "json") {
    printJson(io, { expression, queue: queue?.path ?? null, nodes: rows, warnings, ...caveatFields(cluster) });
  } else if (rows.length > 0) {
    print(
      io,
      renderTable(
        styleOf(io),
        ["HOST", "LABELS"],
        rows.map(({ host, labels }) => [host, labels.join(", ") || "-"]),
      ),
    );
  }
  const count = `${nodes.length} of ${plural(cluster.nodes.length, "node")}`;
  if (cluster.nodes.length === 0) warn(io, "no nodes are declared: list them in cluster.yaml or in a workers file");
  else if (nodes.length === 0)
    warn(io, `no node is open to ${expression ?? "a job with no label"}, so the job would not run`);
  else if (options.format !== "json") hint(io, expression === null ? count : `${count} for ${expression}`);
  return EXIT.fine;
}

/** Only a question about a queue needs the scheduler, so only that loads it. */
async function openQueue(
  io: Io,
  loaded: LoadedCluster,
  text: string | undefined,
  options: NodesOptions,
): Promise<ChosenQueue | undefined> {
  if (options.queue === undefined) return undefined;
  const [{ chooseQueue }, { currentUser }] = await Promise.all([
    import("./choose-queue.js"),
    import("./hadoop/words.js"),
  ]);
  const partition = loaded.cluster.labelling.kind === "partitions" ? text : undefined;
  return chooseQueue(loaded, options.queue, options.user ?? currentUser(io), partition);
}

function selectByLabel(
  { cluster, jobSite }: LoadedCluster,
  text: string | undefined,
  queue: Queue | undefined,
): Selection {
  const steps: string[] = [];
  const given = parseArgument(text);
  const fromSite = !given && queue ? readSiteJobLabel(jobSite, () => {}) : undefined;
  if (fromSite) steps.push(`the job's label is ${formatExpression(fromSite.value)} (${describeOrigin(fromSite)})`);
  if (queue?.label)
    steps.push(`${queue.path} has the label ${formatExpression(queue.label.value)} (${describeOrigin(queue.label)})`);
  if (queue && (queue.label || queue.labelPolicy.span)) {
    steps.push(`${queue.path} has the policy ${queue.labelPolicy.value} (${describeOrigin(queue.labelPolicy)})`);
  }
  const { expression, ignored } = effectiveLabel(cluster.labelling, queue ?? NO_QUEUE, given ?? fromSite);
  const known = cluster.labelling.kind === "mapr" ? cluster.labelling.file?.knownLabels : undefined;
  const suggest = (names: readonly string[]): string => {
    const guesses = names.flatMap((name) => nearest(name, known ?? []) ?? []).map((name) => `"${name}"`);
    return guesses.length > 0 ? ` Did you mean ${listSome(guesses)}?` : "";
  };
  const warnings = ignored.map((label) => describeIgnoredLabel(label) + suggest(label.unknown));
  const alwaysFalse = expression && known?.size ? unknownLabels(expression, known) : [];
  if (alwaysFalse.length > 0) {
    const names = listSome(alwaysFalse.map((name) => `"${name}"`));
    warnings.push(`the labels file never mentions ${names}, which MRv1 takes as false.${suggest(alwaysFalse)}`);
  }
  const nodes = cluster.nodes.filter(({ labels }) => satisfies(labels, expression));
  return { expression: expression ? formatExpression(expression) : null, nodes, steps, warnings };
}

/** Reads the argument as a one-line file, so that a mistake is underlined like any other. */
function parseArgument(text: string | undefined): Setting<Expression> | undefined {
  if (text === undefined) return undefined;
  const source = new Source("expression", text.trim());
  const findings: Finding[] = [];
  const setting = { property: "expression", value: source.text, span: source.spanAt(0, source.text.length) };
  const label = readExpression(setting, (finding) => findings.push(finding));
  if (findings.length > 0) throw new InputError(findings, new Map([[source.file, source]]));
  return label;
}

function selectByPartition(cluster: Cluster, text: string | undefined, queue: Queue | undefined): Selection {
  if (text === undefined && !queue) return { expression: null, nodes: cluster.nodes, steps: [], warnings: [] };
  const { scheduling } = cluster;
  const rules = queue && scheduling.kind === "capacity" ? findQueue(scheduling.root, queue.path)?.rules : undefined;
  const byDefault = text === undefined ? rules?.defaultPartition : undefined;
  const partition = (text ?? byDefault?.value ?? NO_PARTITION).trim();
  const names = cluster.partitions.map(({ name }) => name);
  if (partition !== NO_PARTITION && !names.includes(partition)) {
    const help = /&&|\|\||!/.test(partition)
      ? "with Apache node labels a job names one partition, not an expression"
      : didYouMean(partition, names, `the partitions are ${listSome(names, 8) || "not declared"}`);
    throw new UsageError(`there is no partition "${partition}"`, help);
  }
  if (queue && rules && !mayAccess(rules, partition)) {
    const refusal = `${queue.path} has no access to partition "${partition}" (${describeOrigin(rules.accessiblePartitions)})`;
    return { expression: partition, nodes: [], steps: [], warnings: [refusal] };
  }
  const lenders = cluster.partitions
    .filter(({ exclusive }) => !exclusive && partition === NO_PARTITION)
    .map(({ name }) => name);
  const steps = lenders.length > 0 ? [`tasks with no label may borrow idle nodes of ${listSome(lenders)}`] : [];
  if (byDefault && partition)
    steps.push(`a job that names no partition gets "${partition}" (${describeOrigin(byDefault)})`);
  const nodes = cluster.nodes.filter((node) => node.partition === partition || lenders.includes(node.partition));
  return { expression: partition || null, nodes, steps, warnings: [] };
}
