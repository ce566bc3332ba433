import { constants, copyFileSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "../../base/finding.js";
import { didYouMean } from "../../base/nearest.js";
import { type CommandDefinition, formatOption, withExamples } from "../command.js";
import { attempt } from "../disk.js";
import { EXIT, hint, type Io, print, printJson } from "../io.js";

const DEFAULT_EXAMPLE = "labels";

interface InitOptions {
  readonly list?: boolean;
  readonly format: string;
}

export const init: CommandDefinition = (program, io, exit) => {
  const command = program
    .command("init")
    .description("write an example cluster to try")
    .argument("[example]", "which one; see --list", DEFAULT_EXAMPLE)
    .argument("[dir]", "where to write it", ".")
    .option("--list", "name the examples")
    .addOption(formatOption())
    .action((example: string, directory: string, options: InitOptions) => {
      if (options.list) listExamples(io, options);
      else writeExample(io, example, directory, options);
      exit(EXIT.fine);
    });
  withExamples(command, "lbs init", `lbs init ${DEFAULT_EXAMPLE} my-cluster`);
};

function examplesIn(io: Io): string[] {
  return readdirSync(join(io.packageRoot, "fixtures")).sort();
}

function listExamples(io: Io, { format }: InitOptions): void {
  if (format === "json") printJson(io, { examples: examplesIn(io) });
  else print(io, examplesIn(io).join("\n"));
}

function writeExample(io: Io, example: string, directory: string, { format }: InitOptions): void {
  const examples = examplesIn(io);
  if (!examples.includes(example)) {
    const otherwise = `see \`lbs init --list\`; to name a directory, write \`lbs init ${DEFAULT_EXAMPLE} ${example}\``;
    throw new UsageError(`there is no example "${example}"`, didYouMean(example, examples, otherwise));
  }
  const from = join(io.packageRoot, "fixtures", example);
  const to = resolve(io.cwd, directory);
  const files = readdirSync(from).sort();
  const clashes = files.filter((name) => existsSync(join(to, name)));
  if (clashes.length > 0) {
    const help = `nothing was written; name an empty directory: lbs init ${example} DIR`;
    throw new UsageError(`${directory === "." ? "this directory" : directory} already has ${clashes.join(", ")}`, help);
  }
  attempt(`write to ${directory}`, () => {
    mkdirSync(to, { recursive: true });
    for (const name of files) copyFileSync(join(from, name), join(to, name), constants.COPYFILE_EXCL);
  });
  if (format === "json") return printJson(io, { example, directory, files });
  print(io, files.map((name) => `wrote ${join(directory, name)}`).join("\n"));
  const enter = directory === "." ? "" : `cd ${directory} && `;
  hint(io, `next: ${enter}${files.includes("workload.yaml") ? "lbs simulate workload.yaml" : "lbs lint"}`);
}
