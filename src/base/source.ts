import { countLeading } from "./collections.js";

/** A stretch of one line of a user's file. Lines and columns count from 1. */
export interface Span {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly length: number;
}

export type Encoding = "utf-8" | "utf-8-bom" | "utf-16le" | "utf-16be" | "latin1";

/** A decoded file, without its byte-order mark and with its line endings as they were. */
export class Source {
  readonly file: string;
  readonly text: string;
  readonly encoding: Encoding;
  readonly hasByteOrderMark: boolean;
  private cachedLineStarts: number[] | undefined;
  private lastLine = 1;

  constructor(file: string, text: string, encoding: Encoding = "utf-8", hasByteOrderMark = encoding === "utf-8-bom") {
    this.file = file;
    this.text = text;
    this.encoding = encoding;
    this.hasByteOrderMark = hasByteOrderMark;
  }

  get lineCount(): number {
    return this.lineStarts.length;
  }

  spanAt(offset: number, length = 1): Span {
    const starts = this.lineStarts;
    // Readers go through a file in order, so most searches can be saved.
    let line = this.lastLine;
    if (starts[line]! <= offset) line++;
    if (offset < starts[line - 1]! || starts[line]! <= offset) line = this.lineAt(offset);
    this.lastLine = line;
    return { file: this.file, line, column: offset - starts[line - 1]! + 1, length };
  }

  offsetOf({ line, column }: Pick<Span, "line" | "column">): number {
    return (this.lineStarts[line - 1] ?? this.text.length) + column - 1;
  }

  /** The line without its ending; empty beyond the end of the file. */
  lineText(line: number): string {
    const start = this.lineStarts[line - 1];
    return start === undefined ? "" : this.text.slice(start, this.lineStarts[line]).replace(/\r?\n$|\r$/, "");
  }

  private lineAt(offset: number): number {
    return countLeading(this.lineStarts, (start) => start <= offset) || 1;
  }

  private get lineStarts(): number[] {
    if (!this.cachedLineStarts) {
      this.cachedLineStarts = [0];
      for (const ending = /\r\n?|\n/g; ending.test(this.text);) this.cachedLineStarts.push(ending.lastIndex);
    }
    return this.cachedLineStarts;
  }
}

export function formatSpan({ file, line, column }: Span): string {
  return `${file}:${line}:${column}`;
}
