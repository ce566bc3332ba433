import { accessSync, constants, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type * as V8 from "node:v8";
import { Script } from "node:vm";
import type * as Main from "./main.js";
import { writeFileAtomically } from "./write-file.js";

type Require = (name: string) => unknown;
type ModuleBody = (module: { exports: unknown }, exports: unknown, require: Require) => void;

interface Compiled {
  readonly script: Script;
  readonly cacheFile: string;
  readonly wasCached: boolean;
}

const SHORT_COMMANDS = ["lint", "nodes"];

/**
 * What the scripts in `bin/` call. Compiling is half the time of a short command, so V8's bytecode is kept for each
 * command in `dist/cache`, beside the code and so trusted as far as it is. Where that cannot be written, none is kept.
 */
export async function launch(args: readonly string[]): Promise<void> {
  const command = /^[a-z]{1,20}$/.test(args[0] ?? "") ? args[0]! : "lbs";
  if (SHORT_COMMANDS.includes(command)) tuneForShortRun();
  const compiled: Compiled[] = [];
  const load: Require = (name) => {
    if (!name.startsWith("./bundles/")) return module.require(name) as unknown;
    const bundle = compile(join(__dirname, name), command);
    compiled.push(bundle);
    const loaded = { exports: {} };
    (bundle.script.runInThisContext() as ModuleBody)(loaded, loaded.exports, load);
    return loaded.exports;
  };
  const { main } = load("./bundles/main.cjs") as typeof Main;
  await main(args, dirname(__dirname));
  // A run that needs one more bundle has also been through more of the others, so all are saved again.
  const didItsWork = Number(process.exitCode) <= 1;
  if (didItsWork && compiled.some(({ wasCached }) => !wasCached)) save(compiled);
  // Once all output is written there is no need to wait while Node.js takes its heap apart.
  process.once("beforeExit", () => process.exit());
}

/**
 * Node.js 20 optimises a function so soon that a short command spends a third of its processor time on code that is
 * never run again, and manages its heap in many small steps. Later releases have other flags, so are left alone.
 */
function tuneForShortRun(): void {
  if (!process.versions.v8.startsWith("11.")) return;
  // Node's own bytecode holds only under the flags that it started with, so first load what chalk and commander need.
  for (const name of ["node:tty", "node:child_process"]) module.require(name);
  const { setFlagsFromString } = module.require("node:v8") as typeof V8;
  setFlagsFromString("--interrupt-budget=1500000 --semi-space-growth-factor=16 --no-incremental-marking");
}

function compile(filename: string, command: string): Compiled {
  const source = readFileSync(filename, "latin1");
  // V8 tells one source from another only by its length, so the build starts each bundle with a digest.
  const digest = /^\/\/ (\w+)/.exec(source)![1]!;
  const cacheFile = join(__dirname, "cache", `${command}-${digest}-${process.version}-${process.arch}`);
  const cachedData = unlessRefused(() => readFileSync(cacheFile));
  const script = new Script(`(function (module, exports, require) {${source}\n})`, { filename, cachedData });
  return { script, cacheFile, wasCached: cachedData !== undefined && !script.cachedDataRejected };
}

function save(compiled: readonly Compiled[]): void {
  unlessRefused(() => {
    for (const { script, cacheFile } of compiled) {
      mkdirSync(dirname(cacheFile), { recursive: true, mode: 0o755 });
      accessSync(dirname(cacheFile), constants.W_OK);
      writeFileAtomically(cacheFile, script.createCachedData(), { mode: 0o644 });
    }
  });
}

/** The cache only saves time, so no fault in it may fail a command. */
function unlessRefused<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
