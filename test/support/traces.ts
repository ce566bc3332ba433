/** Small traces, each of two jobs, as their tools write them. */

export const SWIM = "job0\t9\t9\t1762\t0\t14347\njob1\t18\t9\t1342177280\t2147483648\t1073741824\n";

const START = 1_400_000_000_000;
const attempt = (from: number, to: number, result = "SUCCESS") => ({
  startTime: START + from,
  finishTime: START + to,
  result,
});

export const RUMEN_JOBS = [
  {
    priority: "HIGH",
    jobID: "job_1_0001",
    user: "etl",
    submitTime: START,
    queue: "default",
    mapTasks: [
      { attempts: [attempt(1000, 11_000)] },
      { attempts: [attempt(1000, 31_000), attempt(20_000, 31_500, "KILLED")] },
    ],
    reduceTasks: [{ attempts: [attempt(12_000, 36_000)] }],
    jobProperties: {
      "mapred.job.map.memory.mb": "2048",
      "mapreduce.job.reduce.slowstart.completedmaps": "0.5",
      "fs.defaultFS": "x",
    },
    outcome: "SUCCESS",
  },
  {
    jobID: "job_1_0002",
    user: null,
    submitTime: START + 60_000,
    mapTasks: [{ attempts: [attempt(61_000, 65_000)] }, { attempts: [] }],
    reduceTasks: [],
    totalReduces: 2,
    outcome: "KILLED",
  },
];

export const SLS_JOBS = [
  {
    "am.type": "mapreduce",
    "job.start.ms": 0,
    "job.queue.name": "default",
    "job.id": "job_1",
    "job.user": "etl",
    "am.memory-mb": 2048,
    "job.tasks": [
      { "container.host": "/r/n1", "container.start.ms": 6000, "container.end.ms": 16_000, "container.type": "map" },
      { count: "2", "container.duration.ms": "4000" },
      { "duration.ms": 7000, "container.memory-mb": 4096 },
      { "container.duration.ms": 3000, "container.type": "reduce" },
    ],
  },
  {
    "am.type": "stream",
    "job.start.ms": 5000,
    "job.end.ms": 65_000,
    "job.id": "job_2",
    "job.tasks": [{ "duration.ms": 1 }],
  },
];

const batch = (numInstances: number, times: object) => ({
  numInstances,
  ...times,
  resource: { memoryMB: 2048, vcores: 1 },
  priority: 1,
});

export const DYNOYARN_JOBS = [
  {
    appId: "application_1_1",
    submitTime: START + 500,
    user: "etl",
    queue: "default",
    amResourceRequest: { memoryMB: 4096, vcores: 2 },
    resourceRequestSpecs: [
      batch(3, { runtimes: [2000, 4000] }),
      batch(0, { averageRuntime: 0 }),
      batch(1, { averageRuntime: 9000 }),
    ],
  },
  {
    appId: "application_1_2",
    submitTime: START,
    resourceRequestSpecs: [1, 2, 3, 4].map((count) => batch(count, { averageRuntime: 10_000 })),
  },
];

export const jsonLines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
export const indentedJson = (records: object[]) =>
  records.map((record) => `${JSON.stringify(record, null, 2)}\n`).join("");

export const TRACES = {
  SWIM,
  Rumen: indentedJson(RUMEN_JOBS),
  SLS: indentedJson(SLS_JOBS),
  DynoYARN: jsonLines(DYNOYARN_JOBS),
};
