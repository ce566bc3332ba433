import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licence of each package that has a file among these inputs of esbuild. */
export function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [...folders].map((folder) => {
    const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const texts = readdirSync(folder)
      .filter((file) => /^(?:licen[cs]e|notice|copying)/i.test(file))
      .map((file) => readFileSync(join(folder, file), "utf8").trim());
    const text = texts.join("\n\n") || `By ${author?.name ?? author}. The package holds no licence text.`;
    return `${name} ${version} (${license})\n\n${text}\n`;
  });
  return ["The files in this folder include these packages.\n", ...notices.sort()].join(`\n${"-".repeat(80)}\n\n`);
}
