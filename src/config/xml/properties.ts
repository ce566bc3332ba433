import { fatal, type Report } from "../../base/finding.js";
import { defaultSetting, type Setting, withValue } from "../../base/setting.js";
import type { Span } from "../../base/source.js";
import { currentName } from "./deprecated-names.js";

/** One `<property>` of a Hadoop configuration file. */
export interface Property {
  readonly name: string;
  /** As written: untrimmed, its variables unexpanded. */
  readonly value: string;
  readonly isFinal: boolean;
  readonly nameSpan: Span;
  readonly valueSpan: Span;
}

/** Hadoop's `Configuration`: the later duplicate wins. It remembers which keys were asked for. */
export class Properties {
  /** Every property in file order, the overridden ones included. */
  readonly all: readonly Property[];
  private readonly winners = new Map<string, Property>();
  private readonly asked = new Set<string>();
  private readonly report: Report;

  constructor(all: readonly Property[], report: Report) {
    this.all = all;
    this.report = report;
    for (const property of all) {
      const key = currentName(property.name);
      if (!this.winners.get(key)?.isFinal) this.winners.set(key, property);
    }
  }

  keys(prefix = ""): string[] {
    return [...this.winners.values()].map(({ name }) => name).filter((key) => key.startsWith(prefix));
  }

  /** The keys that are set and that no reader has asked for. */
  unread(): Property[] {
    return [...this.winners.values()].filter(({ name }) => !this.asked.has(currentName(name)));
  }

  /** Untrimmed, as ACLs need. */
  raw(key: string): Setting<string> | undefined {
    this.asked.add(currentName(key));
    const property = this.winners.get(currentName(key));
    return property && { property: property.name, span: property.valueSpan, value: property.value };
  }

  text(key: string): Setting<string> | undefined {
    const setting = this.raw(key);
    return setting && withValue(setting, setting.value.trim());
  }

  /** Comma-separated and trimmed. */
  list(key: string): Setting<string[]> | undefined {
    const setting = this.text(key);
    return setting && withValue(setting, setting.value === "" ? [] : setting.value.split(/\s*[,\n]\s*/));
  }

  /** Anything but `true` or `false` gives the default, as in Hadoop. */
  boolean(key: string, fallback: boolean): Setting<boolean> {
    const setting = this.text(key);
    const word = setting?.value.toLowerCase();
    return setting && (word === "true" || word === "false")
      ? withValue(setting, word === "true")
      : defaultSetting(key, fallback);
  }

  /** Reports a fatal finding, and gives the default, for what Java would not parse. */
  integer(key: string, fallback: number): Setting<number> {
    return this.parsed(key, fallback, parseJavaInteger, "a whole number");
  }

  /** A Java `float`, rounded as one. */
  float(key: string, fallback: number): Setting<number> {
    const setting = this.double(key, fallback);
    return withValue(setting, Math.fround(setting.value));
  }

  double(key: string, fallback: number): Setting<number> {
    return this.parsed(key, fallback, parseJavaDouble, "a number");
  }

  private parsed(
    key: string,
    fallback: number,
    parse: (text: string) => number | undefined,
    what: string,
  ): Setting<number> {
    const setting = this.text(key);
    if (!setting?.span) return defaultSetting(key, fallback);
    const value = parse(setting.value);
    if (value !== undefined) return withValue(setting, value);
    this.report(
      fatal(
        "invalid-value",
        setting.span,
        `${key} is "${setting.value}", which is not ${what}`,
        `write ${what}, without a unit`,
      ),
    );
    return defaultSetting(key, fallback);
  }
}

export function parseJavaInteger(text: string): number | undefined {
  const hex = /^(-?)0x([\da-f]+)$/i.exec(text);
  if (hex) return parseInt(hex[1]! + hex[2]!, 16);
  return /^[+-]?\d+$/.test(text) ? Number(text) : undefined;
}

/** Java also takes a trailing `f` or `d`, as in `0.8f`. */
export function parseJavaDouble(text: string): number | undefined {
  const match = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)[fd]?$/i.exec(text.trim());
  return match ? Number(match[1]) : undefined;
}
