import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../support/paths.js";
import { runSteps, stepsOf } from "./transcript.js";

// `npm run example` runs the README's commands in a temporary directory, and prints what they really print.
const root = mkdtempSync(join(tmpdir(), "lbs-example-"));
try {
  const steps = stepsOf(readFileSync(join(packageRoot, "README.md"), "utf8"));
  const outputs = await runSteps(steps, root, packageRoot);
  for (const [index, { command }] of steps.entries()) process.stdout.write(`$ ${command}\n${outputs[index]}`);
} finally {
  rmSync(root, { recursive: true, force: true });
}
