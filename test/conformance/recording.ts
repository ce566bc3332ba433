import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Answer } from "./answer.js";
import type { Scenario, Suite } from "./suite.js";

/** Scenarios with Hadoop's answers. It holds their files, so that it stays true when a generator changes. */
export interface Recording {
  suite: string;
  timeTarget: number;
  cases: { seed: number; scenario: Scenario; hadoop: Answer }[];
}

const DIRECTORY = new URL("recorded/", import.meta.url);
const UNCOMPARED = new Set(["hosts", "wallMs"]);

export function writeRecording({ name, timeTarget }: Suite, cases: Recording["cases"]) {
  const json = JSON.stringify({ suite: name, timeTarget, cases }, (key, value) =>
    UNCOMPARED.has(key) ? undefined : value,
  );
  writeFileSync(new URL(`${name}.json.gz`, DIRECTORY), gzipSync(json, { level: 9 }));
}

export function readRecordings(): Recording[] {
  return readdirSync(DIRECTORY)
    .filter((name) => name.endsWith(".json.gz"))
    .map((name) => JSON.parse(gunzipSync(readFileSync(new URL(name, DIRECTORY))).toString()));
}
