import { strict as assert } from "node:assert";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runSteps, stepsOf, withOutputs } from "../docs/transcript.js";
import { packageRoot } from "../support/paths.js";

// Installs the package elsewhere, from a tarball and from a git URL, and runs the README's transcript with each.
// It needs the npm registry, so it is not a part of `npm test`.

const root = mkdtempSync(join(tmpdir(), "lbs-install-"));
const readme = readFileSync(join(packageRoot, "README.md"), "utf8");
const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });

async function checkInstall(name: string, specifier: string) {
  const project = join(root, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  run(project, "npm", "install", specifier);
  const installed = join(project, "node_modules", "hadoop-lbs");
  const steps = stepsOf(readme);
  assert.ok(steps.length > 0, "the README has no transcript");
  assert.equal(withOutputs(readme, await runSteps(steps, project, installed)), readme);
  for (const file of ["dist/types/index.d.ts", "dist/man/man1/lbs.1"])
    assert.ok(existsSync(join(installed, file)), file);
  run(project, "node", "--input-type=module", "-e", 'import { loadCluster } from "hadoop-lbs";');
  console.log(`installed from ${name}: the README's example runs`);
}

try {
  const tarball = run(packageRoot, "npm", "pack", "--silent", "--pack-destination", root).trim().split("\n").at(-1)!;
  await checkInstall("tarball", join(root, tarball));
  const commit = run(packageRoot, "git", "rev-parse", "HEAD").trim();
  await checkInstall("git", `git+${pathToFileURL(packageRoot)}#${commit}`);
} finally {
  rmSync(root, { recursive: true, force: true });
}
