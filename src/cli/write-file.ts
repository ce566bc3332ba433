import * as fs from "node:fs";
import { dirname, join } from "node:path";

/** How the name starts of what a killed process may leave beside the file that it was writing. */
export const DRAFT_PREFIX = ".lbs-draft-";

const RENAME_TRIES = 100;
const RENAME_PAUSE_MS = 10;

interface WriteFileOptions {
  /** For a new file. One that exists keeps its own. */
  readonly mode?: number;
  /** Asked at the last moment. If it answers false the file is left alone. */
  readonly isStillWanted?: () => boolean;
}

/**
 * Leaves the file whole and old or whole and new, with its mode, its owner and the symbolic links to it, and says if it
 * wrote. Not write-file-atomic, which takes the short write of a nearly full disk for a whole one.
 */
export function writeFileAtomically(
  path: string,
  content: string | Uint8Array,
  { mode = 0o666, isStillWanted = () => true }: WriteFileOptions = {},
): boolean {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  if (old && !old.isFile()) {
    // A pipe or a device is written to, never replaced.
    fs.writeFileSync(path, content);
    return true;
  }
  if (old) fs.accessSync(path, fs.constants.W_OK);
  const target = old ? fs.realpathSync(path) : path;
  const draft = join(dirname(target), `${DRAFT_PREFIX}${process.pid}-${Math.random().toString(36).slice(2)}`);
  const descriptor = fs.openSync(draft, "wx", old ? 0o600 : mode);
  try {
    try {
      fs.writeFileSync(descriptor, content);
      if (old) copyPermissions(old, descriptor);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    return replace(target, draft, isStillWanted);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Windows refuses to replace a file while another process reads it, which seldom lasts. */
function replace(target: string, draft: string, isStillWanted: () => boolean): boolean {
  for (let tries = process.platform === "win32" ? RENAME_TRIES : 1; isStillWanted();) {
    try {
      fs.renameSync(draft, target);
      return true;
    } catch (error) {
      if (--tries === 0) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RENAME_PAUSE_MS);
    }
  }
  return false;
}

function copyPermissions({ mode, uid, gid }: fs.Stats, descriptor: number): void {
  const made = fs.fstatSync(descriptor);
  if (made.uid !== uid || made.gid !== gid) fs.fchownSync(descriptor, uid, gid);
  fs.fchmodSync(descriptor, mode & 0o7777);
}
