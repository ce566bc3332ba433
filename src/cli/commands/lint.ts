import { type CommandDefinition, configOption, formatOption, withExamples } from "../command.js";
import { configDirectory } from "../disk.js";
import { EXIT, hint, type Io, print, printJson, styleOf } from "../io.js";
import type { Linted } from "../lint-paths.js";

interface LintOptions {
  readonly config?: string;
  readonly format: string;
}

export const lint: CommandDefinition = (program, io, exit) => {
  const command = program
    .command("lint")
    .description("report every problem in configuration directories or files")
    .argument("[path...]", "directories or single files (default: the configuration directory)")
    .addOption(configOption())
    .addOption(formatOption())
    .action(async (paths: string[], options: LintOptions) => exit(await run(io, paths, options)));
  withExamples(command, "lbs lint", "lbs lint node.labels clusters/ --format json");
};

async function run(io: Io, paths: readonly string[], { config, format }: LintOptions): Promise<number> {
  const [{ lintPath }, { lintJson, lintText }, { caveatsOf }] = await Promise.all([
    import("../lint-paths.js"),
    import("../../report/lint.js"),
    import("../../report/caveats.js"),
  ]);
  const targets = paths.length === 0 || config !== undefined ? [configDirectory(io, config), ...paths] : paths;
  const results: Linted[] = [];
  for (const path of new Set(targets)) results.push(...(await lintPath(io, path)));
  if (results.length === 1) for (const caveat of caveatsOf(results[0]!)) hint(io, caveat);
  if (format === "json") printJson(io, lintJson(results));
  else print(io, lintText(styleOf(io), results));
  const hasErrors = results.some(({ findings }) => findings.some(({ severity }) => severity === "error"));
  return hasErrors ? EXIT.errorsFound : EXIT.fine;
}
