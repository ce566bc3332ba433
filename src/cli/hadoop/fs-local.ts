import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { attempt, readBounded } from "../disk.js";
import type { Io } from "../io.js";
import { writeFileAtomically } from "../write-file.js";
import { type Content, type SavedEntry, toBytes, toContent } from "../state/format.js";
import { FILE_SYSTEM_BYTES } from "../state/file-system.js";
import { MISSING, PathError } from "./fs-paths.js";

// All that `hadoop fs` does outside the virtual file system.

export const TOO_LARGE =
  `the virtual file system holds ${FILE_SYSTEM_BYTES / 2 ** 20} MB; ` +
  "to give a job a large input, pass it -Dlbs.job.input.size=20g";

/** A file or a directory, by its path beneath what the user named. */
export interface LocalEntry {
  readonly beneath: string;
  readonly content?: Content;
}

/** A command that lost the race to save runs again, and cannot read its input twice. */
let standardInput: Uint8Array | undefined;

export function localPath(io: Io, name: string): string {
  // On Windows, the path of `file:///C:/data` starts at the drive.
  const scheme = process.platform === "win32" ? /^file:(?:\/+(?=[a-z]:)|(?:\/\/)?(?=\/))/i : /^file:(?:\/\/)?(?=\/)/;
  return resolve(io.cwd, name.replace(scheme, ""));
}

export function isLocalDirectory(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Links inside a directory are refused, since they lead to what the user did not name. `-` is standard input. */
export function readLocal(io: Io, name: string): LocalEntry[] {
  const entries: LocalEntry[] = [];
  let totalBytes = 0;
  const add = (beneath: string, bytes: Uint8Array): void => {
    totalBytes += bytes.length;
    if (totalBytes > FILE_SYSTEM_BYTES) throw new PathError(name, TOO_LARGE);
    entries.push({ beneath, content: toContent(bytes) });
  };
  const root = localPath(io, name);
  const walk = (beneath: string): void => {
    entries.push({ beneath });
    for (const child of readdirSync(join(root, beneath), { withFileTypes: true })) {
      const path = posix.join(beneath, child.name);
      if (child.isDirectory()) walk(path);
      else if (child.isFile()) add(path, readBounded(join(root, path)));
      else throw new PathError(posix.join(name, path), "not a plain file or a directory");
    }
  };
  attempt(`read ${name}`, () => {
    if (name === "-") add("", (standardInput ??= readFileSync(0)));
    else if (!existsSync(root)) throw new PathError(name, MISSING);
    else if (isLocalDirectory(root)) walk("");
    else if (statSync(root).isCharacterDevice() && root !== "/dev/null") throw new PathError(name, "not a plain file");
    else add("", readBounded(root));
  });
  return entries;
}

/** Writes `tree`, whose first entry is its top, as the local file or directory `name`. */
export function writeLocal(io: Io, name: string, tree: readonly SavedEntry[], overwrites: boolean): void {
  const root = localPath(io, name);
  if (!overwrites && existsSync(root)) throw new PathError(name, "File exists");
  attempt(`write ${name}`, () => {
    for (const { path, content } of tree) {
      const parts = posix.relative(tree[0]!.path, path).split("/");
      // Windows would take a backslash for a separator.
      if (parts.some((part) => part.includes("\\"))) throw new PathError(path, "its name has a backslash");
      if (content) writeFileAtomically(join(root, ...parts), toBytes(content));
      else mkdirSync(join(root, ...parts), { recursive: true });
    }
  });
}
