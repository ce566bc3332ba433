// Tries the inputs that its parent names. It is a process of its own, so that a hang or a heap that fills can be ended.
import { rmSync } from "node:fs";
import { Random } from "../../src/base/random.js";
import { KINDS } from "./inputs.js";
import type { Message, Order } from "./supervise.js";
import { prepare } from "./try-input.js";

const tell = (message: Message) => new Promise((resolve) => process.send!(message, resolve));

process.on("message", async ({ seed, kinds = Object.keys(KINDS), root }: Order) => {
  const kind = kinds[seed % kinds.length]!;
  const input = KINDS[kind]!(new Random(seed));
  rmSync(root, { recursive: true, force: true });
  const run = prepare(root, input);
  for (const command of input.commands) {
    await tell({ starting: { kind, command } });
    await tell({ outcome: await run(command) });
  }
  await tell({ isDone: true });
});
