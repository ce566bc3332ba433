import { MEMORY, type Resources, VCORES } from "../../model/resources.js";
import type { SimNode } from "../../sim/nodes.js";
import { UNKNOWN } from "./job-report.js";
import { type Call, columns, fail, FAILED, say, type Tool } from "./words.js";

const STATES = "NEW,RUNNING,UNHEALTHY,DECOMMISSIONED,LOST,REBOOTED,DECOMMISSIONING,SHUTDOWN";
const WIDTHS = [16, 15, 17, 28];
const UTILIZATION = ["Node", "Containers"].map((subject) => `\tResource Utilization by ${subject} : `);

export const NODE: Tool = {
  verbs: [
    { syntax: "-list", options: ["-all", "-states <states>", "-showDetails"], run: list },
    { syntax: "-status <node-id>", run: status },
  ],
  notSimulated: [],
  example: "-list -showDetails",
  needsYarn: true,
};

/** A NodeManager picks its own port; to Hadoop, port 0 stands for any. */
function nodeId({ node }: SimNode): string {
  return `${node.host}:0`;
}

function labelsOf({ node }: SimNode): string {
  return node.partition || node.labels.join(",");
}

/** A scheduler that counts only memory reports one core for each container. */
function usedOn({ total, free, containers }: SimNode): Resources {
  return total.map((amount, index) => amount - free[index]! || (index === VCORES ? containers.length : 0));
}

function formatResources(amounts: Resources, names: readonly string[]): string {
  const others = names.flatMap((name, index) =>
    index > VCORES && amounts[index] ? `, ${name}: ${amounts[index]}` : [],
  );
  return `<memory:${amounts[MEMORY]}, vCores:${amounts[VCORES]}${others.join("")}>`;
}

function list({ io, cluster, options }: Call): number | void {
  const states = (options.get("states") ?? "RUNNING").split(",").map((state) => state.trim());
  const invalid = states.find((state) => state !== "" && !STATES.split(",").includes(state.toUpperCase()));
  if (invalid !== undefined) {
    say(io, `The node state ${invalid} is invalid.`, `The valid node state can be one of the following: ${STATES}.`);
    return FAILED;
  }
  const showsRunning = options.has("all") || states.some((state) => state.toUpperCase() === "RUNNING");
  const nodes = showsRunning ? cluster.simulation.engine.nodes : [];
  const { resourceNames } = cluster.model;
  say(io, `Total Nodes:${nodes.length}`);
  say(io, columns(WIDTHS, ["Node-Id", "Node-State", "Node-Http-Address", "Number-of-Running-Containers"]));
  for (const node of nodes) {
    say(io, columns(WIDTHS, [nodeId(node), "RUNNING", UNKNOWN, node.containers.length]));
    if (!options.has("showDetails")) continue;
    say(
      io,
      "Detailed Node Information :",
      `\tConfigured Resources : ${formatResources(node.total, resourceNames)}`,
      `\tAllocated Resources : ${formatResources(usedOn(node), resourceNames)}`,
      ...UTILIZATION,
      `\tNode-Labels : ${labelsOf(node)}`,
    );
  }
}

function status({ io, cluster, operands }: Call): number | void {
  const id = operands[0]!;
  const host = /^(.+):\d+$/.exec(id)?.[1];
  if (host === undefined) return fail(io, `Invalid NodeId [${id}]. Expected host:port`, 1);
  const node = cluster.simulation.engine.nodes.find((each) => each.node.host === host);
  if (!node) return say(io, `Could not find the node report for node id : ${id}`);
  const used = usedOn(node);
  say(
    io,
    "Node Report : ",
    `\tNode-Id : ${nodeId(node)}`,
    `\tRack : ${node.node.rack}`,
    "\tNode-State : RUNNING",
    `\tNode-Http-Address : ${UNKNOWN}`,
    `\tLast-Health-Update : ${UNKNOWN}`,
    "\tHealth-Report : ",
    `\tContainers : ${node.containers.length}`,
    `\tMemory-Used : ${used[MEMORY]}MB`,
    `\tMemory-Capacity : ${node.total[MEMORY]}MB`,
    `\tCPU-Used : ${used[VCORES]} vcores`,
    `\tCPU-Capacity : ${node.total[VCORES]} vcores`,
    `\tNode-Labels : ${labelsOf(node)}`,
    "\tNode Attributes : ",
    ...UTILIZATION,
    "",
  );
}
