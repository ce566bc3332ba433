import type { Report } from "../../base/finding.js";
import type { Span } from "../../base/source.js";
import type { Node, Partition } from "../../model/node.js";
import { BASIC_RESOURCE_NAMES, MAP_SLOTS, MILLI_DISKS, REDUCE_SLOTS } from "../../model/resources.js";
import type { ReadContext } from "../context.js";
import type { SourceSet } from "../files.js";
import { readYaml, type YamlFile } from "../yaml/read-yaml.js";
import { type ClusterFields, clusterSchema } from "./cluster-schema.js";
import { expandNodeGroups } from "./node-groups.js";

export type ClusterFile = YamlFile<ClusterFields>;

export interface Inventory {
  readonly nodes: readonly Node[];
  readonly partitions: readonly Partition[];
  readonly resourceNames: readonly string[];
}

export function readClusterFile(sources: SourceSet, report: Report): ClusterFile | undefined {
  const source = sources.open("cluster.yaml") ?? sources.open("cluster.yml");
  return source && readYaml(source, clusterSchema, report);
}

export function readInventory(context: ReadContext, file: ClusterFile | undefined): Inventory {
  const resourceNames = readResourceNames(context, file);
  const defaults = { ...context, resourceNames };
  const nodes = file?.value.nodes
    ? expandNodeGroups(file.value.nodes, (path) => file.spanOf(["nodes", ...path]), defaults, context.report)
    : [];
  return { nodes, partitions: file ? readPartitions(file) : [], resourceNames };
}

function readResourceNames({ engine, site }: ReadContext, file: ClusterFile | undefined): string[] {
  if (engine === "mrv1") return [...BASIC_RESOURCE_NAMES, MAP_SLOTS, REDUCE_SLOTS];
  const groups = file?.value.nodes ?? [];
  const types = site.list("yarn.resource-types")?.value.filter(Boolean) ?? [];
  const declared = groups.flatMap((group) => Object.keys(group?.resources ?? {}));
  const disks = groups.some((group) => group?.disks !== undefined) ? [MILLI_DISKS] : [];
  return [...new Set([...BASIC_RESOURCE_NAMES, ...types, ...declared, ...disks])];
}

/** Those listed, then those that only nodes name. */
function readPartitions(file: ClusterFile): Partition[] {
  const partitions = new Map<string, Partition>();
  const add = (name: string, exclusive: boolean, span: Span): void => {
    if (!partitions.has(name)) partitions.set(name, { name, exclusive, span });
  };
  for (const [name, settings] of Object.entries(file.value.partitions ?? {})) {
    add(name, settings?.exclusive ?? true, file.keySpanOf(["partitions", name]));
  }
  for (const [index, group] of (file.value.nodes ?? []).entries()) {
    if (group?.partition) add(group.partition, true, file.spanOf(["nodes", index, "partition"]));
  }
  return [...partitions.values()];
}
