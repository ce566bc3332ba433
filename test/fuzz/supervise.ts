import { type ChildProcess, fork } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Outcome } from "./try-input.js";

export interface Order {
  seed: number;
  kinds?: string[];
  root: string;
}

export interface Message {
  starting?: { kind: string; command: string[] };
  outcome?: Outcome;
  isDone?: true;
}

export interface Campaign {
  /** Each seed makes one input. */
  seeds: Iterable<number>;
  kinds?: string[];
  /** A command that takes longer has hung. */
  patienceMs: number;
  /** Where to keep the files of each input that shows a fault. */
  keepIn?: string;
  onFault?: (description: string) => void;
}

export async function fuzz({ seeds, kinds, patienceMs, keepIn, onFault }: Campaign) {
  /** `answered` counts, by name, the commands that got past their input's parser. */
  const tally = { inputs: 0, commands: 0, answered: new Map<string, number>(), faults: [] as string[] };
  const root = mkdtempSync(join(tmpdir(), "lbs-fuzz-"));
  let child: ChildProcess | undefined;

  const tryOne = (seed: number, done: () => void) => {
    const execArgv = ["--import", "tsx", "--max-old-space-size=512"];
    const worker = (child ??= fork(new URL("child.ts", import.meta.url), { execArgv, stdio: "ignore" }));
    let current = { kind: "start", command: [] as string[] };
    let timer: NodeJS.Timeout | undefined;
    const fault = (what: string) => {
      tally.faults.push(`${current.kind} ${seed}: lbs ${JSON.stringify(current.command)}: ${what}`);
      onFault?.(tally.faults.at(-1)!);
      if (keepIn) cpSync(root, join(keepIn, String(seed)), { recursive: true });
    };
    worker.removeAllListeners("exit").once("exit", (code, signal) => {
      clearTimeout(timer);
      fault(signal === "SIGKILL" ? "it hangs" : `the process died of ${signal ?? code}`);
      child = undefined;
      done();
    });
    worker.removeAllListeners("message").on("message", ({ starting, outcome, isDone }: Message) => {
      clearTimeout(timer);
      if (starting) [current, timer] = [starting, setTimeout(() => worker.kill("SIGKILL"), patienceMs)];
      if (outcome) {
        const name = current.command[0]!;
        tally.commands++;
        if (outcome.code !== 2) tally.answered.set(name, (tally.answered.get(name) ?? 0) + 1);
        if (outcome.fault) fault(outcome.fault);
      }
      if (isDone) done();
    });
    worker.send({ seed, kinds, root } satisfies Order);
  };

  for (const seed of seeds) {
    await new Promise<void>((resolve) => tryOne(seed, resolve));
    tally.inputs++;
  }
  child?.removeAllListeners("exit").kill();
  rmSync(root, { recursive: true, force: true });
  return tally;
}
