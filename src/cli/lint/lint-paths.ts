import { readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { decode } from "../../base/decode.js";
import { UsageError } from "../../base/finding.js";
import { LIMITS } from "../../base/limits.js";
import type { Source } from "../../base/source.js";
import { compareText } from "../../base/text.js";
import { type FileKind, kindOf } from "../../lint/file-kind.js";
import { lintLabelsFile } from "../../lint/lint-labels-file.js";
import type { LintResult } from "../../lint/result.js";
import { unrecognised } from "../../lint/rules/unrecognised-file.js";
import { attempt, directoryFiles, isFile, readBytes, readSource, withSlashes } from "../disk.js";
import type { Io } from "../io.js";

export interface Linted extends LintResult {
  readonly path: string;
  readonly kind: FileKind | "directory" | "unrecognised";
}

/** A directory with one of these is a cluster's; in any other, each file stands alone. */
const MARKS_A_CLUSTER = /^(?:(?:core|hadoop|mapred|yarn)-site\.xml|cluster\.yaml|workers|slaves)$/;
/** Which files of a directory are worth opening. */
const MAY_BE_CONFIGURATION = /\.(?:xml|ya?ml)$|labels?(?:\.txt|\.conf|[._-]?file)?$/i;

export async function lintPath(io: Io, path: string): Promise<Linted[]> {
  if (!attempt(`read ${path}`, () => statSync(resolve(io.cwd, path))).isDirectory()) {
    return [await lintFile(io, path)];
  }
  const results = await lintDirectory(io, path);
  if (results.length > 0) return results;
  const help = "name a configuration directory or a file, or make an example with `lbs init`";
  throw new UsageError(`there is nothing to lint in ${path === "." ? "this directory" : path}`, help);
}

async function lintFile(io: Io, path: string): Promise<Linted> {
  // Read once, since it may be a pipe.
  const bytes = readBytes(io, path);
  const source = decode(path, bytes);
  const kind = kindOf(source);
  if (kind === undefined) return { path, kind: "unrecognised", ...unrecognised(source) };
  if (kind === "labels") return { path, kind, ...lintLabelsFile(source) };
  const { lintAlone } = await import("../../lint/lint-alone.js");
  return { path, kind, ...(await lintAlone(source, bytes, kind, directoryFiles(io, dirname(path)))) };
}

async function lintDirectory(io: Io, path: string): Promise<Linted[]> {
  const entries = attempt(`read ${path}`, () => readdirSync(resolve(io.cwd, path), { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => compareText(a.name, b.name));
  const files = entries.map(({ name }) => name).filter((name) => isFile(resolve(io.cwd, path, name)));
  const candidates = files
    .filter((name) => MAY_BE_CONFIGURATION.test(name) && statSync(resolve(io.cwd, path, name)).size <= LIMITS.fileBytes)
    .map((name) => withSlashes(join(path, name)));
  if (files.some((name) => MARKS_A_CLUSTER.test(name))) return [await lintClusterDirectory(io, path, candidates)];
  const results: Linted[] = [];
  for (const file of candidates) {
    const result = await lintFile(io, file);
    if (result.kind !== "unrecognised") results.push(result);
  }
  // Links to directories are not followed, so the search ends.
  for (const entry of entries)
    if (entry.isDirectory()) results.push(...(await lintDirectory(io, withSlashes(join(path, entry.name)))));
  return results;
}

async function lintClusterDirectory(io: Io, path: string, candidates: readonly string[]): Promise<Linted> {
  const { loadCluster } = await import("../../load.js");
  const { lint } = await import("../../lint/lint-cluster.js");
  const loaded = loadCluster(directoryFiles(io, path));
  const read = new Set([...loaded.sources.keys()].map((file) => resolve(io.cwd, file)));
  const others = candidates
    .filter((file) => !read.has(resolve(io.cwd, file)))
    .flatMap((file) => readIfAllowed(io, file));
  return { path, kind: "directory", ...(await lint(loaded, others)) };
}

/** Production directories hold files, such as `ssl-server.xml`, that only their owner may read. */
function readIfAllowed(io: Io, file: string): Source[] {
  try {
    return [readSource(io, file)];
  } catch (error) {
    if (error instanceof UsageError) return [];
    throw error;
  }
}
