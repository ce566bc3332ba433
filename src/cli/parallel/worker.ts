import { parentPort } from "node:worker_threads";
import { runTask, type TaskMessage, type TaskReply } from "./tasks.js";

async function reply(message: TaskMessage): Promise<TaskReply> {
  try {
    return { result: await runTask(message) };
  } catch {
    return { failed: true };
  }
}

parentPort?.on("message", (message: TaskMessage) => {
  void reply(message).then((answer) => parentPort?.postMessage(answer));
});
