import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { marked } from "marked";
import markedMan from "marked-man";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
marked.use({ ...markedMan, breaks: false, manVersion: version, manual: "hadoop-lbs" });

rmSync("dist/man", { recursive: true, force: true });
for (const page of readdirSync("man").filter((name) => /\.\d\.md$/.test(name))) {
  const name = page.slice(0, -".md".length);
  const directory = `dist/man/man${name.at(-1)}`;
  // A link to another page reads better in a terminal as that page's bare name.
  const text = readFileSync(`man/${page}`, "utf8").replace(/\[([^\]]+)\]\([\w.-]+\.md(?:#[\w-]+)?\)/g, "$1");
  mkdirSync(directory, { recursive: true });
  writeFileSync(`${directory}/${name}`, marked.parse(text));
}
