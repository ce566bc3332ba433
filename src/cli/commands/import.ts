import { Option } from "commander";
import { durationArgument, wholeNumberArgument } from "../arguments.js";
import { type CommandDefinition, formatOption, withExamples } from "../command.js";
import type { ImportOptions } from "../import/run-import.js";

const ENVIRONMENT = `
Environment:
  LBS_IMPORT_TOKEN   sent as "Authorization: Bearer TOKEN"
  LBS_IMPORT_HEADER  any other header, as "Name: value"; one on each line`;

export const importCluster: CommandDefinition = (program, io, exit) => {
  const time = (flags: string, description: string, fallback: string): Option =>
    new Option(flags, description).argParser(durationArgument).default(durationArgument(fallback), fallback);
  const command = program
    .command("import")
    .description("make a twin of a running cluster")
    .argument(
      "<source>",
      "the ResourceManager's URL (for a pair, both, with a comma); saved replies or pasted output, as a directory, a file or -",
    )
    .argument("<out>", "a new directory for the twin")
    .option("--config <dir>", "take the scheduler's settings from these Hadoop files")
    .option("--anonymize", "replace hosts, racks, users, groups and job names")
    .addOption(time("--since <time>", "how far back to take finished applications", "24h"))
    .option("--user <name>", "ask as this user.name (default: $HADOOP_USER_NAME)")
    .option("--ca <file>", "trust this certificate authority, in PEM")
    .addOption(time("--timeout <time>", "give up on a server that is silent this long", "30s"))
    .option("--retries <count>", "how often to repeat a request that fails", wholeNumberArgument(0, 99), 2)
    .option("--curl", "only print the curl commands that save the replies, for Kerberos")
    .addOption(formatOption())
    .addHelpText("after", ENVIRONMENT)
    .action(async (source: string, out: string, options: ImportOptions) => {
      const { runImport } = await import("../import/run-import.js");
      exit(await runImport(io, source, out, options));
    });
  withExamples(
    command,
    "lbs import http://rm.example.com:8088 twin",
    "lbs import https://rm1:8090,https://rm2:8090 twin --config /etc/hadoop/conf",
    "yarn node -list -showDetails | lbs import - twin",
  );
};
