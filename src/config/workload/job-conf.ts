import { fatal, type Report } from "../../base/finding.js";
import { type Origin, type Setting, withValue } from "../../base/setting.js";
import type { Span } from "../../base/source.js";
import { currentName } from "../xml/deprecated-names.js";
import type { Properties } from "../xml/properties.js";

/** Stands in findings for the place of a value that no file holds. */
export const COMMAND_LINE: Span = { file: "command line", line: 1, column: 1, length: 0 };

/** A bad value in a site file is met by every job of a trace, and is reported once. */
const reported = new WeakMap<Report, Set<string>>();

/** A job's own keys over those of the site files. Old and new names of a key are one. */
export class JobConf {
  private readonly own = new Map<string, Setting<string>>();
  private readonly settings: readonly Setting<string>[];
  private readonly site: Properties | undefined;
  private readonly report: Report;

  /** The later of two settings wins. */
  constructor(settings: readonly Setting<string>[], site: Properties | undefined, report: Report) {
    for (const setting of settings) this.own.set(currentName(setting.property), setting);
    this.settings = settings;
    this.site = site;
    this.report = report;
  }

  withoutSite(): JobConf {
    return new JobConf(this.settings, undefined, this.report);
  }

  /** Trimmed. */
  text(key: string): Setting<string> | undefined {
    const own = this.own.get(currentName(key));
    return own ? withValue(own, own.value.trim()) : this.site?.text(key);
  }

  /** `undefined` if the key is unset, or after reporting that its value is not `what`. */
  parsed<T>(key: string, parse: (text: string) => T | undefined, what: string): T | undefined {
    const setting = this.text(key);
    if (!setting) return undefined;
    const value = parse(setting.value);
    if (value === undefined) {
      this.refuse("invalid-value", setting, `${setting.property} is "${setting.value}"`, `write ${what}`);
    }
    return value;
  }

  refuse(rule: string, { span = COMMAND_LINE }: Pick<Origin, "span">, message: string, help: string): void {
    const seen = reported.get(this.report) ?? new Set();
    const identity = `${span.file}:${span.line}:${span.column} ${message}`;
    if (!seen.has(identity)) this.report(fatal(rule, span, message, help));
    reported.set(this.report, seen.add(identity));
  }

  /** The job's own keys, each under the name that was written and under its current one. */
  toRecord(): Record<string, string> {
    const entries = this.settings.flatMap(({ property }) => {
      const { value } = this.own.get(currentName(property))!;
      return [[property, value] as const, [currentName(property), value] as const];
    });
    return Object.fromEntries(entries);
  }
}
