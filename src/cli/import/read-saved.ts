import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { decode } from "../../base/decode.js";
import { UsageError } from "../../base/finding.js";
import type { Source } from "../../base/source.js";
import { attempt, isFile } from "../disk.js";
import type { Io } from "../io.js";

/** Below the longest string that Node.js can hold. */
const MOST_BYTES = 500 * 2 ** 20;
const SAVED_NAME = /^[^.]+$|^[^.].*\.(?:json|txt|text|out|log|list)$/i;

/** Replies or pasted output: a directory of them, one file, or `-` for standard input. */
export function readSaved(io: Io, source: string): { sources: Source[]; isDirectory: boolean } {
  if (source === "-") {
    return {
      sources: [
        decode(
          "standard input",
          attempt("read standard input", () => readFileSync(0)),
        ),
      ],
      isDirectory: false,
    };
  }
  const absolute = resolve(io.cwd, source);
  const stats = attempt(`read ${source}`, () => statSync(absolute, { throwIfNoEntry: false }));
  if (!stats) {
    const help = /^[\w.-]+:\d+/.test(source)
      ? `if it is a ResourceManager, write http://${source}`
      : "name a ResourceManager's http:// or https:// address, or saved replies";
    throw new UsageError(`cannot read ${source}: no such file or directory`, help);
  }
  if (!stats.isDirectory()) return { sources: [read(io, source)], isDirectory: false };
  const names = attempt(`read ${source}`, () => readdirSync(absolute)).sort();
  const saved = names.filter((name) => SAVED_NAME.test(name) && isFile(join(absolute, name)));
  return { sources: saved.map((name) => read(io, join(source, name))), isDirectory: true };
}

function read(io: Io, path: string): Source {
  const absolute = resolve(io.cwd, path);
  return attempt(`read ${path}`, () => {
    if (statSync(absolute).size <= MOST_BYTES) return decode(path, readFileSync(absolute));
    throw new UsageError(`${path} is larger than ${MOST_BYTES / 2 ** 20} MB`, "save fewer applications, with --since");
  });
}
