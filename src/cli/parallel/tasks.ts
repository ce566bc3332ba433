import { scoreRequest } from "../../analysis/compare.js";
import { runTrial } from "../../analysis/explain/situation.js";
import { timeRequest } from "../../analysis/plan/timed-run.js";
import { appraise } from "../../analysis/tune/appraise.js";

/** What a worker thread can be asked to do. Inputs and results are plain data. */
export const TASKS = {
  appraise,
  score: scoreRequest,
  time: timeRequest,
  trial: runTrial,
} satisfies Record<string, (input: never) => unknown>;

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

export interface TaskMessage {
  readonly name: TaskName;
  readonly input: unknown;
}

/** A worker does not pass errors on: the main thread runs a failed task again, to throw the error with its type. */
export type TaskReply = { readonly result: unknown } | { readonly failed: true };

export function runTask({ name, input }: TaskMessage): unknown {
  return (TASKS[name] as (input: unknown) => unknown)(input);
}
