import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../support/paths.js";

const page = readFileSync(join(packageRoot, "man", "lbs-api.7.md"), "utf8");

export const API_EXAMPLE = {
  page,
  fixture: /`lbs init ([\w-]+)`/.exec(page)![1]!,
  code: /^```js\n([^]*?)^```/m.exec(page)![1]!,
  output: /^```text\n([^]*?)^```/m.exec(page)![1]!,
};
