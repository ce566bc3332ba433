import type { Span } from "./source.js";

/** Where a value came from. */
export interface Origin {
  /** The key, element or field that sets it, or that would if it were not left at its default. */
  readonly property: string;
  /** Absent for a default, and for a value given on the command line. */
  readonly span?: Span;
  /** The path of the queue that it was inherited from. */
  readonly inheritedFrom?: string;
}

export interface Setting<T> extends Origin {
  readonly value: T;
}

export function defaultSetting<T>(property: string, value: T): Setting<T> {
  return { property, value };
}

/** Not `{ ...origin, value }`, which is slow in Node.js 20. */
export function withValue<T>({ property, span, inheritedFrom }: Origin, value: T): Setting<T> {
  if (inheritedFrom !== undefined) return { property, span, value, inheritedFrom };
  return span ? { property, span, value } : { property, value };
}

/** The setting as a child of `parentPath` sees it; it keeps naming the ancestor that declared it. */
export function inherited<T>(setting: Setting<T>, parentPath: string): Setting<T> {
  const { property, span, value, inheritedFrom } = setting;
  return inheritedFrom === undefined && span ? { property, span, value, inheritedFrom: parentPath } : setting;
}

export function describeOrigin({ property, span, inheritedFrom }: Origin): string {
  const place = span ? `${span.file}:${span.line}` : "by default";
  return `${property}, ${place}${inheritedFrom === undefined ? "" : `, inherited from ${inheritedFrom}`}`;
}
