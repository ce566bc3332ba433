import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { marked } from "marked";
import markedMan from "marked-man";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
marked.use({ ...markedMan, breaks: false, manVersion: manifest.version, manual: "hadoop-lbs" });

// A table of sentences does not fit a terminal, so each row becomes a term with its text beneath.
marked.use({
  renderer: {
    tablecell: (text) => `${text.trim().replaceAll("\t", " ")}\t`,
    tablerow: (cells) => `${cells.replaceAll("\n", " ")}\n`,
    table(head, body) {
      const titles = head.split("\t").slice(0, -1);
      const titled = (cell, column) => (titles.length > 2 && titles[column] ? `${titles[column]}: ${cell}` : cell);
      const entries = body
        .split("\n")
        .filter(Boolean)
        .map((row) => {
          const [term, ...rest] = row
            .split("\t")
            .map((cell, column) => cell && `\\&${column > 0 ? titled(cell, column) : cell}`);
          return `.TP\n${term || "\\&"}\n${rest.filter(Boolean).join("\n.br\n")}\n`;
        });
      return `.P\n\\fI${titles.filter(Boolean).join(" / ")}\\fR\n${entries.join("")}`;
    },
  },
});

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
  // Flags and property names must not be hyphenated.
  writeFileSync(`${directory}/${name}`, marked.parse(text).replace(/^\.TH .*\n/, "$&.nh\n.ad l\n"));
  built.push(`${directory}/${name}`);
}

// From a tarball or a git URL, npm installs only the pages that package.json lists one by one.
if (String(manifest.man) !== String(built)) {
  writeFileSync("package.json", `${JSON.stringify({ ...manifest, man: built }, null, 2)}\n`);
}
