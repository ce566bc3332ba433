import { posix } from "node:path";
import { UsageError } from "../../base/finding.js";
import { clusterPath, type FileSystem } from "../state/file-system.js";
import type { SavedEntry } from "../state/format.js";
import { compilePathGlob } from "./fs-glob.js";

/** An entry, and what to call it: Hadoop answers a relative path with relative paths. */
export interface Named {
  readonly name: string;
  readonly entry: SavedEntry;
}

/** A complaint about one operand, in Hadoop's words. The command goes on with the next. */
export class PathError extends Error {
  constructor(name: string, problem: string) {
    super(`\`${name}': ${problem}`);
  }
}

export const MISSING = "No such file or directory";

export function homeOf(user: string): string {
  return posix.resolve("/user", user);
}

export function absolutePath(name: string, user: string): string {
  const path = name === "" ? undefined : clusterPath(name, homeOf(user));
  if (path === undefined)
    throw new UsageError(`${name} is not on the virtual file system, which is the only one simulated`);
  return path;
}

/** The entries that a path or a glob names. */
export function matchingEntries(fileSystem: FileSystem, name: string, user: string): Named[] {
  const home = homeOf(user);
  const path = clusterPath(name, home);
  if (path === undefined || name === "") return [];
  const entry = fileSystem.get(path);
  if (entry) return [{ name, entry }];
  if (!/[*?[{]/.test(path)) return [];
  const matches = compilePathGlob(path);
  const isRelative = clusterPath(name, "/") !== path;
  return fileSystem
    .tree("/")
    .filter((each) => each.path !== "/" && matches(each.path))
    .map((each) => ({ name: isRelative ? posix.relative(home, each.path) : each.path, entry: each }));
}

/** The name of something beneath `parent`. */
export function nameBeneath(parent: Named, path: string): string {
  const relative = posix.relative(parent.entry.path, path);
  if (relative === "") return parent.name;
  return parent.name === "." ? relative : `${parent.name.replace(/\/$/, "")}/${relative}`;
}
