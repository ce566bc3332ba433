import { spawn } from "node:child_process";
import { accessSync, constants, rmSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { InputError } from "../../base/finding.js";
import { didYouMean } from "../../base/nearest.js";
import { plural } from "../../base/units.js";
import { attempt, isFile } from "../disk.js";
import { currentUser, hint, type Io, print } from "../io.js";
import { Allocation } from "../state/allocation.js";
import { type Opened, withCluster } from "../state/open.js";
import type { World } from "../state/world.js";
import { writeFileAtomically } from "../write-file.js";
import { claimDirectory, clusterDirectory, parentOf, privateFiles, writePrivateFiles } from "./hod-directory.js";
import { HOD_EXIT, HodError, type HodOptions, IDLENESS_LIMIT, nameUnmodelled, readHodOptions } from "./hod-options.js";
import { UNKNOWN } from "./job-report.js";
import { complain, fail, HELP_WORDS, type Invocation, say } from "./words.js";

const DEFAULT_IDLE_SECONDS = 3600;
const FEWEST_NODES = 3;

const USAGE = `Usage: hod [--config DIR] OPERATION [OPTION...]

  allocate -d DIR -n NODES [-l SECONDS] [-N NAME] [-M KEY=VALUE]... [-c HODRC]
  deallocate -d DIR
  info -d DIR
  list
  script -d DIR -n NODES -s SCRIPT

Example:
  hod allocate -d mine -n 3 && hadoop --config mine jar examples.jar sort in out`;

interface HodCall {
  readonly io: Io;
  readonly config: string | undefined;
  readonly options: HodOptions;
}

const OPERATIONS = new Map<string, (call: HodCall) => Promise<number | void>>(
  Object.entries({ allocate, deallocate, info, list, script }),
);

export const HOD_OPERATIONS = [...OPERATIONS.keys()];

export async function runHod({ io, config, args }: Invocation): Promise<number> {
  const [word, ...rest] = args;
  if (word === "help" || args.some((arg) => HELP_WORDS.includes(arg))) {
    print(io, USAGE);
    return 0;
  }
  const operation = OPERATIONS.get(word ?? "");
  if (word === undefined) return fail(io, USAGE, HOD_EXIT.arguments);
  if (!operation) {
    const advice = didYouMean(word, HOD_OPERATIONS, "see below");
    complain(io, `CRITICAL - Invalid hod operation specified: ${word}; ${advice}`);
    return fail(io, USAGE, HOD_EXIT.operation);
  }
  try {
    return (await operation({ io, config, options: readHodOptions(io, rest) })) ?? 0;
  } catch (error) {
    if (error instanceof InputError) return complain(io, `CRITICAL - ${error.message}`, HOD_EXIT.configuration);
    if (error instanceof HodError) return complain(io, `CRITICAL - ${error.message}`, error.exitCode);
    throw error;
  }
}

function onMain<T>(io: Io, config: string | undefined, changes: boolean, work: (opened: Opened) => T): Promise<T> {
  return withCluster(io, { config, changes, wantsMain: true }, work);
}

function wholeNumber(options: HodOptions, name: string): number | undefined {
  const text = options.get(name);
  if (text === undefined || /^[1-9]\d{0,8}$/.test(text)) return text === undefined ? undefined : Number(text);
  throw new HodError(HOD_EXIT.arguments, `${name} is "${text}", and must be a whole number above zero`);
}

async function allocate({ io: outer, config, options }: HodCall): Promise<void> {
  const named = clusterDirectory(outer, options);
  const count = wholeNumber(options, "hod.nodecount") ?? 0;
  if (count < FEWEST_NODES) {
    throw new HodError(HOD_EXIT.arguments, `Invalid nodecount (--hod.nodecount or -n) : Must be >= ${FEWEST_NODES}.`);
  }
  const name = options.get("hod.title") ?? "HOD";
  if (!/^[a-z]\S*$/i.test(name))
    throw new HodError(HOD_EXIT.arguments, "a name starts with a letter and has no spaces");
  const wallSeconds = wholeNumber(options, "hod.walltime");
  const idleSeconds = wholeNumber(options, IDLENESS_LIMIT) ?? DEFAULT_IDLE_SECONDS;

  await onMain(outer, config, true, ({ io, world }) => {
    if (world.alive.some(({ terms }) => terms.directory === named)) {
      throw new HodError(HOD_EXIT.allocated, `Cluster ${named} already allocated.`);
    }
    const free = world.main.simulation.engine.nodes.filter(({ containers }) => containers.length === 0);
    if (free.length < count)
      throw new HodError(
        HOD_EXIT.tooFewNodes,
        `cannot allocate ${count} nodes: ${describeShortage(world, free.length)}`,
      );
    const nodes = free.slice(0, count).map(({ node }) => node);
    const files = privateFiles(world.configDirectory, nodes, options);
    const terms = {
      id: world.allocated + 1,
      directory: claimDirectory(io, named),
      user: currentUser(io),
      name,
      hosts: nodes.map(({ host }) => host),
      startMs: world.main.nowMs,
      wallTimeMs: wallSeconds === undefined ? null : wallSeconds * 1000,
      idleLimitMs: idleSeconds * 1000,
    };
    const allocation = Allocation.start(io, terms, files);
    world.allocations = world.allocations.filter((former) => former.terms.directory !== terms.directory);
    world.allocate(allocation);
    writePrivateFiles(terms.directory, files);
    nameUnmodelled(io, options);
    allocation.cluster!.showFindings();
    printInfo(io, allocation);
    hint(io, `all ${plural(count, "node")} run tasks: the room that a real HOD's masters take is not modelled`);
  });
}

function describeShortage({ main, withheldHosts }: World, free: number): string {
  const [busy, allocated] = [main.simulation.engine.nodes.length - free, withheldHosts.length];
  if (busy + allocated === 0) return `the cluster has ${free === 0 ? "none" : `only ${free}`}`;
  const taken = [busy > 0 && `${busy} running tasks`, allocated > 0 && `${allocated} allocated (see \`hod list\`)`];
  return `the cluster has ${free} free, ${taken.filter(Boolean).join(", ")}`;
}

function printInfo(io: Io, { terms }: Allocation): void {
  const lines = [
    `Cluster Id ${terms.id}`,
    `Nodecount ${terms.hosts.length}`,
    `HDFS UI at ${UNKNOWN}`,
    `Mapred UI at ${UNKNOWN}`,
    `hadoop-site.xml at ${terms.directory}`,
  ];
  say(io, ...lines.map((line) => `INFO - ${line}`));
}

/** Works on the allocation of `-d`, whose directory knows which cluster it came from. */
function onAllocation<T>(
  call: HodCall,
  changes: boolean,
  work: (io: Io, world: World, found: Allocation) => T,
): Promise<T> {
  const directory = clusterDirectory(call.io, call.options);
  return onMain(call.io, parentOf(call.io, directory) ?? call.config, changes, ({ io, world }) => {
    const found = world.allocations.find(({ terms }) => terms.directory === directory);
    if (!found) throw new HodError(HOD_EXIT.notAllocated, `${directory} : Not tied to any allocated cluster.`);
    return work(io, world, found);
  });
}

function deallocate(call: HodCall): Promise<void> {
  return onAllocation(call, true, (_io, world, allocation) => {
    world.release(allocation);
    world.allocations = world.allocations.filter((other) => other !== allocation);
  });
}

function info(call: HodCall): Promise<number> {
  return onAllocation(call, false, (io, _world, allocation) => {
    const code = allocation.cluster
      ? 0
      : fail(io, `CRITICAL - ${allocation.terms.directory} cluster is dead`, HOD_EXIT.dead);
    printInfo(io, allocation);
    return code;
  });
}

function list({ io: outer, config }: HodCall): Promise<void> {
  return onMain(outer, config, false, ({ io, world }) => {
    const own = world.allocations.filter(({ terms }) => terms.user === currentUser(io));
    for (const { terms, cluster } of own)
      say(io, `INFO - ${cluster ? "alive" : "dead"}\t${terms.id}\t${terms.directory}`);
    const others = world.alive.filter((allocation) => !own.includes(allocation)).length;
    if (others > 0) hint(io, `other users hold ${plural(others, "cluster")}`);
  });
}

async function script(call: HodCall): Promise<number> {
  const { io, options } = call;
  const named = options.get("hod.script");
  if (!named) throw new HodError(HOD_EXIT.arguments, "name the script with -s");
  const path = resolve(io.cwd, named);
  const problem = !isFile(path) ? "No such file" : isExecutable(path) ? undefined : "Not an executable.";
  if (problem)
    throw new HodError(HOD_EXIT.arguments, `Invalid script file (--hod.script or -s) : ${named} : ${problem}`);
  await allocate(call);
  const directory = clusterDirectory(io, options);
  const code = await runScript(io, path, directory);
  say(io, `INFO - Exit code from running the script: ${code}`);
  try {
    await deallocate(call);
  } catch (error) {
    // The script may have given the nodes back itself.
    if (!(error instanceof HodError)) throw error;
  }
  const record = join(directory, "script.exitcode");
  attempt(`write ${record}`, () =>
    code === 0 ? rmSync(record, { force: true }) : writeFileAtomically(record, `${code}\n`),
  );
  return code;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Our own `hadoop` comes first on its PATH, so that it cannot reach a real cluster by that name. */
function runScript(io: Io, path: string, directory: string): Promise<number> {
  const PATH = [join(io.packageRoot, "bin"), io.env.PATH].filter(Boolean).join(delimiter);
  const stateDirectory = io.env.LBS_STATE_DIR && { LBS_STATE_DIR: resolve(io.cwd, io.env.LBS_STATE_DIR) };
  const env = { ...io.env, ...stateDirectory, PATH, HADOOP_CONF_DIR: directory };
  const child = spawn(process.platform === "win32" ? "sh" : "/bin/sh", ["-c", '"$0"', path], {
    cwd: io.cwd,
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  child.stdout.on("data", (bytes: Uint8Array) => io.stdout.write(bytes));
  child.stderr.on("data", (bytes: Uint8Array) => io.stderr.write(bytes));
  return new Promise((settle) => {
    child.on("error", ({ message }) => settle(complain(io, `CRITICAL - ${message}`, HOD_EXIT.operation)));
    child.on("close", (code) => settle(code ?? 1));
  });
}
