import { expect, test } from "vitest";
import { runSteps } from "../docs/transcript.js";
import { scratch, workspace } from "../support/cli.js";
import { packageRoot } from "../support/paths.js";

test.each([
  ["sim", "simulate"],
  ["_", ""],
  ["help sim", "simulate"],
  ["lint --st", "--strict"],
  ["lint --format s", "sarif"],
  ["lint --format=s", "--format=sarif"],
  ["lint --format = s", "sarif"],
  ["lint --config ", ""],
  ["simulate w --scheduler f", "fifo fair"],
  ["init --format json stuck-u", "stuck-user-limit"],
  ["init labels ", ""],
  ["completion ", "bash zsh"],
  ["hadoop --config conf j", "jar job"],
  ["hadoop job -show", "-showlabels"],
  ["hadoop fs -put ", ""],
  ["yarn node -list -a", "-all"],
  ["hod de", "deallocate"],
])("lbs %s<Tab> offers: %s", async (line, offered) => {
  const { stdout } = await workspace().lbs("__complete", "--", ...line.split(" "));
  expect(stdout.trim().replaceAll("\n", " ")).toBe(offered);
});

test("bash completes lbs, and Hadoop's commands only when they are ours", async () => {
  const tab = (line: string) =>
    `COMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _lbs $COMP_WORDS; echo "\${COMPREPLY[*]}"`;
  const commands = [
    'yarn() { :; }; eval "$(lbs completion bash)"; complete -p | grep -ow "yarn\\|hadoop"',
    tab("lbs completion ''"),
    tab("hadoop job -show"),
  ];
  const steps = commands.map((command) => ({ command, output: "" }));
  expect(await runSteps(steps, scratch(), packageRoot)).toEqual(["hadoop\n", "bash zsh\n", "-showlabels\n"]);
});
