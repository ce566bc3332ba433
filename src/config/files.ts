import { decode } from "../base/decode.js";
import { fatal, type Report } from "../base/finding.js";
import { LIMITS } from "../base/limits.js";
import type { Source } from "../base/source.js";
import type { Property } from "./xml/properties.js";

/** A configuration directory. Names are relative to it, with `/` between folders. */
export interface ConfigFiles {
  /** The file as messages should name it. */
  pathOf(name: string): string;
  /** `undefined` if there is no such file. */
  read(name: string): Uint8Array | undefined;
  /** The copy on the cluster's own file system, for the commands that have one. */
  readFromCluster?(path: string): Uint8Array | undefined;
}

export function memoryFiles(contents: Readonly<Record<string, string | Uint8Array>>): ConfigFiles {
  return {
    pathOf: (name) => name,
    read(name) {
      const content = Object.hasOwn(contents, name) ? contents[name] : undefined;
      return typeof content === "string" ? new TextEncoder().encode(content) : content;
    },
  };
}

/** The same directory with some files replaced. */
export function withFiles(files: ConfigFiles, replaced: Readonly<Record<string, string | Uint8Array>>): ConfigFiles {
  const overlay = memoryFiles(replaced);
  return { ...files, read: (name) => overlay.read(name) ?? files.read(name) };
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** From a root or a drive, on any system. */
export function isAbsolutePath(path: string): boolean {
  return /^(?:[a-z]:)?[\\/]/i.test(path);
}

/** The path that a `file:` URI names, where `file:///C:/data` starts at the drive. Any other text stays as it is. */
export function withoutFileScheme(path: string): string {
  return path.replace(/^file:(?:\/+(?=[a-z]:[\\/])|\/\/)?/i, "");
}

/** Decodes each file once, and keeps it so that findings can quote it. */
export class SourceSet {
  /** By the path that spans carry. */
  readonly sources = new Map<string, Source>();
  /** How the directory was asked for each of them, which the path does not tell: `conf/../a.xml` is `a.xml`. */
  readonly names = new Map<string, string>();
  /** What each Hadoop configuration file that was read sets, by its name in the directory. */
  readonly propertyFiles = new Map<string, readonly Property[]>();
  private readonly files: ConfigFiles;
  private readonly report: Report;

  constructor(files: ConfigFiles, report: Report) {
    this.files = files;
    this.report = report;
  }

  open(name: string): Source | undefined {
    const path = this.files.pathOf(name);
    const source = this.sources.get(path) ?? this.add(path, this.files.read(name));
    if (source && !this.names.has(path)) this.names.set(path, name);
    return source;
  }

  has(name: string): boolean {
    return this.sources.has(this.files.pathOf(name)) || this.files.read(name) !== undefined;
  }

  /** A look at a file that does not count as reading it. */
  peek(name: string): Source | undefined {
    const bytes = this.files.read(name);
    return bytes && bytes.length <= LIMITS.fileBytes ? decode(this.files.pathOf(name), bytes) : undefined;
  }

  /** A path that a setting names. Production paths seldom exist here, so its base name in the directory will do. */
  openConfigured(path: string): Source | undefined {
    return this.open(withoutFileScheme(path)) ?? this.open(baseName(path));
  }

  /** A path on the cluster's file system. */
  openOnCluster(path: string): Source | undefined {
    return this.add(path, this.files.readFromCluster?.(path)) ?? this.openConfigured(path);
  }

  private add(path: string, bytes: Uint8Array | undefined): Source | undefined {
    if (!bytes) return undefined;
    const isTooLarge = bytes.length > LIMITS.fileBytes;
    const source = decode(path, isTooLarge ? new Uint8Array() : bytes);
    if (isTooLarge) {
      const message = `the file is larger than ${LIMITS.fileBytes / 2 ** 20} MB`;
      this.report(fatal("limit-exceeded", source.spanAt(0), message, "check that it is a configuration file"));
    }
    this.sources.set(path, source);
    return source;
  }
}

/** What messages put before the name of a file in the directory. */
export function directoryPrefix(files: ConfigFiles): string {
  return files.pathOf("x").slice(0, -1);
}
