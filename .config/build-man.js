import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { marked } from "marked";
import markedMan from "marked-man";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
marked.use({ ...markedMan, breaks: false, manVersion: manifest.version, manual: "hadoop-lbs" });

rmSync("dist/man", { recursive: true, force: true });
const built = [];
for (const page of readdirSync("man")
  .sort()
  .filter((name) => /\.\d\.md$/.test(name))) {
  const name = page.slice(0, -".md".length);
  const directory = `dist/man/man${name.at(-1)}`;
  // A link to another page reads better in a terminal as that page's bare name.
  const text = readFileSync(`man/${page}`, "utf8").replace(/\[([^\]]+)\]\([\w.-]+\.md(?:#[\w-]+)?\)/g, "$1");
  mkdirSync(directory, { recursive: true });
  writeFileSync(`${directory}/${name}`, marked.parse(text));
  built.push(`${directory}/${name}`);
}

// From a tarball or a git URL, npm installs only the pages that package.json lists one by one.
if (String(manifest.man) !== String(built)) {
  writeFileSync("package.json", `${JSON.stringify({ ...manifest, man: built }, null, 2)}\n`);
}
