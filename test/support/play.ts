import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { Playback, type PlayOptions } from "../../src/analysis/playback.js";
import { resultOf } from "../../src/analysis/simulate.js";
import { type Finding, throwIfFatal } from "../../src/base/finding.js";
import { Source } from "../../src/base/source.js";
import { memoryFiles } from "../../src/config/files.js";
import { loadCluster } from "../../src/config/load-cluster.js";
import { readWorkload } from "../../src/config/workload/read-workload.js";
import { fixturePath } from "./paths.js";

export type Files = Record<string, string>;

export function readDirectory(directory: string): Files {
  return Object.fromEntries(readdirSync(directory).map((name) => [name, readFileSync(join(directory, name), "utf8")]));
}

export function fixtureFiles(name: string) {
  return readDirectory(fixturePath(name));
}

/** A cluster or workload file with these fields. */
export function yamlFile(fields: object) {
  return stringify({ version: 1, ...fields }, { aliasDuplicateObjects: false });
}

/** Loads a cluster that must be usable. */
export function load(files: Files) {
  const loaded = loadCluster(memoryFiles(files));
  throwIfFatal(loaded.findings, loaded.sources);
  return loaded;
}

/** A cluster and its `workload.yaml`, ready to run. */
export function prepare(files: Files, options: PlayOptions = {}) {
  const loaded = load(files);
  const findings: Finding[] = [];
  const workload = readWorkload(new Source("workload.yaml", files["workload.yaml"]!), loaded, (found) =>
    findings.push(found),
  );
  throwIfFatal(findings, loaded.sources);
  return new Playback(loaded, workload, { replacements: files, ...options });
}

/** Plays `workload.yaml`; `job(name)` picks one result. */
export function play(files: Files, options: PlayOptions = {}) {
  const playback = prepare(files, options).run();
  const result = resultOf(playback);
  const job = (name: string) => result.jobs.find((each) => each.name === name)!;
  return { ...result, job, simulation: playback.simulation };
}
