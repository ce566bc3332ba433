import { posix } from "node:path";
import { sumOf } from "../../base/collections.js";
import { compareText } from "../../base/text.js";
import { type SavedEntry, sizeOf, toBytes } from "./format.js";

/** The files live in the snapshot, which every command reads. */
export const FILE_SYSTEM_BYTES = 64 * 1024 * 1024;

const ROOT: SavedEntry = { path: "/", owner: "hdfs", modifiedMs: 0 };

/** The absolute path that a path or a URI names on the cluster; `undefined` for another file system's URI. */
export function clusterPath(name: string, home = "/"): string | undefined {
  const uri = /^([a-z][a-z\d+.-]+):(?:\/\/[^/]*|(?=\/))(.*)$/is.exec(name);
  if (!uri) return posix.resolve(home, name);
  return /^(?:hdfs|maprfs|viewfs)$/i.test(uri[1]!) ? posix.resolve("/", uri[2]!) : undefined;
}

/** The cluster's own file system. Paths are absolute and normalised. */
export class FileSystem {
  private readonly entries: Map<string, SavedEntry>;

  constructor(entries: readonly SavedEntry[]) {
    this.entries = new Map([ROOT, ...entries].map((entry) => [entry.path, entry]));
  }

  save(): SavedEntry[] {
    return [...this.entries.values()].sort((a, b) => compareText(a.path, b.path));
  }

  get(path: string): SavedEntry | undefined {
    return this.entries.get(path);
  }

  read(path: string): Uint8Array | undefined {
    const content = this.get(path)?.content;
    return content && toBytes(content);
  }

  /** The entry and all beneath it, each directory before its contents. */
  tree(path: string): SavedEntry[] {
    const prefix = path === "/" ? path : `${path}/`;
    const sortKey = (entry: SavedEntry): string => entry.path.replaceAll("/", "\0");
    return [...this.entries.values()]
      .filter((entry) => entry.path === path || entry.path.startsWith(prefix))
      .sort((a, b) => compareText(sortKey(a), sortKey(b)));
  }

  children(path: string): SavedEntry[] {
    return this.tree(path).filter((entry) => entry.path !== path && posix.dirname(entry.path) === path);
  }

  bytesUnder(path: string): number {
    return sumOf(this.tree(path), ({ content }) => (content ? sizeOf(content) : 0));
  }

  /** Adds or replaces an entry, with any missing parents. False, and no change, if one of those is a file. */
  put(entry: SavedEntry): boolean {
    const missing: string[] = [];
    let parent = posix.dirname(entry.path);
    for (; !this.entries.has(parent); parent = posix.dirname(parent)) missing.push(parent);
    if (this.get(parent)!.content) return false;
    for (const path of missing) this.entries.set(path, { path, owner: entry.owner, modifiedMs: entry.modifiedMs });
    this.entries.set(entry.path, entry);
    return true;
  }

  ensureDirectory(path: string, owner = ROOT.owner): void {
    if (!this.entries.has(path)) this.put({ path, owner, modifiedMs: 0 });
  }

  remove(path: string): void {
    for (const entry of this.tree(path)) if (entry.path !== "/") this.entries.delete(entry.path);
  }
}
