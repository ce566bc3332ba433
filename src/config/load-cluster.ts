import type { Finding, Report } from "../base/finding.js";
import { defaultSetting, withValue } from "../base/setting.js";
import type { Source } from "../base/source.js";
import { parseAcl } from "../model/acl.js";
import type { Cluster, Engine, Unmodelled } from "../model/cluster.js";
import type { Labelling } from "../model/labelling.js";
import type { ReadContext } from "./context.js";
import { type ConfigFiles, SourceSet } from "./files.js";
import { type Inventory, readClusterFile, readInventory } from "./inventory/read-inventory.js";
import { readMaprLabelling, withLabels } from "./mapr/labelling.js";
import { readScheduling } from "./read-scheduling.js";
import { Properties, type Property } from "./xml/properties.js";
import { readProperties } from "./xml/read-properties.js";

export interface LoadOptions {
  /** Overrides `cluster.yaml` and the site files. */
  readonly scheduler?: string;
  /** For a running cluster, whose daemon has read some keys of its site files again. */
  readonly adjustSite?: (read: readonly Property[]) => readonly Property[];
  /** For a running cluster, whose nodes and partitions commands have changed. */
  readonly adjustInventory?: (declared: Inventory) => Inventory;
}

export interface LoadedCluster {
  /** A best effort where a finding is `fatal`: fit for lint, and not for simulation. */
  readonly cluster: Cluster;
  readonly findings: readonly Finding[];
  /** Every file that was read, by the path that spans carry. */
  readonly sources: ReadonlyMap<string, Source>;
  /** What the ResourceManager or the JobTracker reads. */
  readonly site: Properties;
  /** What a job starts from. */
  readonly jobSite: Properties;
  readonly files: ConfigFiles;
}

/** The one loader: every command sees a configuration directory through it. It reports problems and never throws. */
export function loadCluster(files: ConfigFiles, options: LoadOptions = {}): LoadedCluster {
  const findings: Finding[] = [];
  const report: Report = (finding) => findings.push(finding);
  const sources = new SourceSet(files, report);
  const [core = [], mapred = [], yarn = []] = ["core", "mapred", "yarn"].map((name) =>
    readProperties(sources, `${name}-site.xml`, report),
  );
  const file = readClusterFile(sources, report);
  const resourceTypes = readProperties(sources, "resource-types.xml", report);
  const engine: Engine =
    file?.value.engine ?? (yarn.length === 0 && mapred.some(({ name }) => name.includes("tracker")) ? "mrv1" : "yarn");
  const siteProperties = [...core, ...(engine === "yarn" ? [...yarn, ...resourceTypes] : mapred)];
  const site = new Properties(options.adjustSite?.(siteProperties) ?? siteProperties, report);
  const jobSite = new Properties([...core, ...mapred, ...yarn], report);

  const assumptions: string[] = [];
  const unmodelled: Unmodelled[] = [];
  const context: ReadContext = {
    engine,
    sources,
    site,
    report,
    assume: (sentence) => assumptions.push(sentence),
    notModelled: ({ property, span }, instead) => unmodelled.push({ property, span, instead }),
  };
  const onFile = readInventory(context, file);
  const { partitions, resourceNames, ...inventory } = options.adjustInventory?.(onFile) ?? onFile;
  const usesPartitions = site.boolean("yarn.node-labels.enabled", false).value || onFile.partitions.length > 0;
  const labelling: Labelling = readMaprLabelling(context, file?.value.labelMatching ?? "last") ?? {
    kind: usesPartitions ? "partitions" : "none",
  };
  const nodes = withLabels(inventory.nodes, labelling);
  const declared =
    file?.value.scheduler === undefined
      ? undefined
      : { property: "scheduler", span: file.spanOf(["scheduler"]), value: file.value.scheduler };
  const override = options.scheduler === undefined ? declared : defaultSetting("--scheduler", options.scheduler);
  const scheduling = readScheduling({ ...context, nodes, partitions, labelling, resourceNames }, override);
  const administrators = site.raw("yarn.admin.acl") ?? defaultSetting("yarn.admin.acl", "*");
  const cluster: Cluster = {
    engine,
    nodes,
    partitions,
    labelling,
    resourceNames,
    scheduling,
    groups: new Map(Object.entries(file?.value.groups ?? {})),
    aclsEnabled: site.boolean("yarn.acl.enable", false),
    administrators: withValue(administrators, parseAcl(administrators.value)),
    assumptions,
    unmodelled,
  };
  return { cluster, findings, sources: sources.sources, site, jobSite, files };
}
