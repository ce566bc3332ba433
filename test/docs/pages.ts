import { readdirSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../support/paths.js";

export const MANUAL_PAGES = readdirSync(join(packageRoot, "man"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `man/${name}`);

export const PAGES = ["README.md", ...MANUAL_PAGES];
