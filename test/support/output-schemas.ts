import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { packageRoot } from "./paths.js";

const ajv = new Ajv({ allErrors: true, code: { optimize: false } });

/** The published schemas let later releases add fields. Here one that they do not list is a fault, so that it is pinned. */
function closed(_: string, value: { type?: string; properties?: object }) {
  return value?.type === "object" && value.properties ? { ...value, additionalProperties: false } : value;
}

/** How the JSON that a command printed departs from its schema in `man/schemas/`. */
export function schemaFaults(command: string, output: unknown): string[] {
  if (!ajv.getSchema(command)) {
    const path = join(packageRoot, "man/schemas", `${command}.output.schema.json`);
    ajv.addSchema(JSON.parse(readFileSync(path, "utf8"), closed), command);
  }
  if (ajv.validate(command, output)) return [];
  return ajv.errors!.map(({ instancePath, message, params }) => `${instancePath} ${message} ${JSON.stringify(params)}`);
}
