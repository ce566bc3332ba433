import { parentPort } from "node:worker_threads";
import { filesOf } from "./bundle.js";
import { runTask, type TaskMessage, type TaskReply } from "./tasks.js";

function reply({ name, bundle, input }: TaskMessage): TaskReply {
  try {
    return { result: runTask(name, { ...input, files: filesOf(bundle) }) };
  } catch {
    return { failed: true };
  }
}

parentPort?.on("message", (message: TaskMessage) => parentPort?.postMessage(reply(message)));
