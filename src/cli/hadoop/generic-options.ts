import { UsageError } from "../../base/finding.js";
import type { Setting } from "../../base/setting.js";
import { hint, type Io } from "../io.js";

export interface GenericOptions {
  /** From `-D`. */
  readonly definitions: readonly Setting<string>[];
  /** From `-conf`. */
  readonly confFiles: readonly string[];
  readonly rest: readonly string[];
}

const WITH_VALUE = /^--?(D|conf|fs|jt|files|libjars|archives|tokenCacheFile)$/;

export function isGenericOption(arg: string): boolean {
  return WITH_VALUE.test(arg) || /^-D[^=]+=/.test(arg);
}

/** Takes the options that all of Hadoop's commands share. As in Hadoop, the first other word ends them. */
export function takeGenericOptions(io: Io, args: readonly string[]): GenericOptions {
  const definitions: Setting<string>[] = [];
  const confFiles: string[] = [];
  const rest = [...args];
  while (rest[0] !== undefined && isGenericOption(rest[0])) {
    const arg = rest.shift()!;
    const option = WITH_VALUE.exec(arg)?.[1];
    const value = option === undefined ? arg.slice(2) : rest.shift();
    if (value === undefined) throw new UsageError(`${arg} needs a value`);
    if (option === undefined || option === "D") definitions.push(toDefinition(value));
    else if (option === "conf") confFiles.push(value);
    else if (option === "fs" || option === "jt") hint(io, `${arg} is ignored: there is only the virtual cluster`);
  }
  return { definitions, confFiles, rest };
}

function toDefinition(text: string): Setting<string> {
  const equals = text.indexOf("=");
  if (equals < 1) throw new UsageError(`-D ${text} sets nothing`, "write -Dkey=value, without spaces around the =");
  return { property: text.slice(0, equals).trim(), value: text.slice(equals + 1) };
}
