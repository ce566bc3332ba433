import { type Benchmark, inDirectory, LBS, usageOf } from "./harness.js";
import { largeCluster, type Size } from "./large-cluster.js";

/** For ten times the input. */
const LINEAR = 12;

const COMMANDS = {
  plan: "plan old new workload.yaml",
  migrate: "migrate --to capacity out workload.yaml --config old",
  explain: "explain --workload workload.yaml --config old",
  check: "check --config old",
  compare: "compare workload.yaml --config old",
  import: "import replies twin",
};
type Command = keyof typeof COMMANDS;
const ALL = Object.keys(COMMANDS) as Command[];

const BASE: Size = { scheduler: "fair", queues: 50, isNested: false, nodes: 200, users: 20, labels: 0, jobs: 50 };

const CASES: [what: string, commands: Command[], small: Partial<Size>, grown: Partial<Size>][] = [
  ["Fair queues", ALL, { queues: 2000 }, { queues: 20_000 }],
  [
    "nested Capacity queues",
    ALL,
    { scheduler: "capacity", isNested: true, labels: 2, queues: 2000 },
    { queues: 20_000 },
  ],
  ["nodes", ALL, { nodes: 10_000 }, { nodes: 100_000 }],
  ["users and queues", ["plan", "check"], { users: 500, queues: 500 }, { users: 5000, queues: 5000 }],
  ["labels", ["plan", "migrate"], { labels: 20, nodes: 2000 }, { labels: 200 }],
  ["jobs", ["plan", "explain"], { jobs: 500 }, { jobs: 5000 }],
];

function usagesOf(size: Size, commands: Command[]) {
  return inDirectory(largeCluster(size), (cwd) =>
    commands.map((command) => usageOf([LBS, ...COMMANDS[command].split(" ")], { cwd, exitCodes: [0, 1, 3] })),
  );
}

export default {
  name: "analysis",
  *run() {
    for (const [what, commands, small, grown] of CASES) {
      const [before, after] = [small, { ...small, ...grown }].map((size) => usagesOf({ ...BASE, ...size }, commands));
      for (const [index, command] of commands.entries()) {
        const [was, is] = [before![index]!, after![index]!];
        const [from, to] = [was, is].map(
          ({ cpuMs, peakMb }) => `${cpuMs.toFixed(0)} ms of CPU and ${peakMb.toFixed(0)} MB`,
        );
        yield {
          what: `${command}, ten times the ${what}`,
          value: Math.max(is.cpuMs / was.cpuMs, is.peakMb / was.peakMb),
          atMost: LINEAR,
          detail: `${to} against ${from}`,
        };
      }
    }
  },
} satisfies Benchmark;
