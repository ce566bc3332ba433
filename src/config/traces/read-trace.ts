import { fatal, type Finding, InputError, type Report } from "../../base/finding.js";
import { LIMITS } from "../../base/limits.js";
import type { JobSpec } from "../../model/job.js";
import type { Workload } from "../../model/workload.js";
import type { LoadedCluster } from "../load-cluster.js";
import { resolveJob } from "../workload/resolve-job.js";
import { readDynoYarnJob } from "./dynoyarn.js";
import { JsonRecords } from "./json-records.js";
import { reshaper, scaledCount } from "./reshape.js";
import { readRumenJob } from "./rumen.js";
import { slsJobReader } from "./sls.js";
import { SwimReader } from "./swim.js";
import type { TraceFormat } from "./trace-format.js";
import type { TextConsumer, TraceJob, TraceSink } from "./trace-job.js";
import type { TraceOptions } from "./trace-options.js";

export interface Trace {
  readonly workload: Workload;
  /** How gaps in the trace were filled, and what was left out, a sentence each. */
  readonly assumptions: readonly string[];
}

const MOST_FINDINGS = 10;
/** A first job that comes later than this has a date for its time. */
const YEAR_MS = 365 * 86_400_000;

/** Reads a trace piece by piece, and keeps only its jobs. Damage throws an `InputError` that names the lines. */
export class TraceReader implements TraceSink {
  private readonly file: string;
  private readonly loaded: LoadedCluster;
  private readonly options: TraceOptions;
  private readonly consumer: TextConsumer;
  private readonly reshape: (job: TraceJob) => TraceJob;
  private readonly jobs: JobSpec[] = [];
  private readonly timesNamed = new Map<string, number>();
  private readonly assumptions = new Set<string>();
  private readonly findings: Finding[] = [];

  constructor(file: string, format: TraceFormat, loaded: LoadedCluster, options: TraceOptions = {}) {
    this.file = file;
    this.loaded = loaded;
    this.options = options;
    this.reshape = reshaper(options);
    if (format === "SWIM") this.consumer = new SwimReader(file, this);
    else {
      const read = { Rumen: readRumenJob, DynoYARN: readDynoYarnJob, SLS: slsJobReader(loaded.cluster.resourceNames) }[
        format
      ];
      this.consumer = new JsonRecords(file, this.report, (record) => read(record, this));
    }
  }

  write(text: string): void {
    this.consumer.write(text);
  }

  end(): Trace {
    this.consumer.end();
    if (this.jobs.length + this.findings.length === 0) {
      const span = { file: this.file, line: 1, column: 1, length: 0 };
      this.report(fatal("invalid-value", span, "the trace has no jobs", "check that it is the whole file"));
    }
    if (this.findings.length > 0) this.fail();
    const firstMs = this.jobs.reduce((first, { submitMs }) => Math.min(first, submitMs), Infinity);
    const originMs = firstMs > YEAR_MS ? firstMs : 0;
    if (originMs > 0) this.assume(`time 0 is the trace's first submission, ${new Date(originMs).toISOString()}`);
    const { arrivalRate = 1 } = this.options;
    const jobs = this.jobs.map((job) => ({ ...job, submitMs: Math.round((job.submitMs - originMs) / arrivalRate) }));
    return { workload: { jobs, events: [] }, assumptions: [...this.assumptions] };
  }

  readonly report: Report = (finding) => {
    if (this.findings.push(finding) >= MOST_FINDINGS || finding.rule === "limit-exceeded") this.fail();
  };

  assume(sentence: string): void {
    this.assumptions.add(sentence);
  }

  add(job: TraceJob): void {
    const { span, maps = [], reduces = [], containers = [] } = job;
    if (this.jobs.length >= LIMITS.jobs) {
      this.report(fatal("limit-exceeded", span, `there are more than ${LIMITS.jobs} jobs`, "cut the trace in parts"));
    }
    if (
      [...maps, ...reduces, ...containers].some(
        ({ count }) => scaledCount(count, this.options.jobSize ?? 1) > LIMITS.tasksPerJob,
      )
    ) {
      this.report(
        fatal("limit-exceeded", span, `this job would have more than ${LIMITS.tasksPerJob} tasks`, "lower --job-size"),
      );
    }
    this.jobs.push(resolveJob({ ...this.reshape(job), name: this.uniqueName(job.name) }, this.loaded, this.report));
  }

  private uniqueName(wanted: string): string {
    let name = wanted;
    while (this.timesNamed.has(name)) {
      const times = this.timesNamed.get(wanted)! + 1;
      this.timesNamed.set(wanted, times);
      name = `${wanted}-${times}`;
      this.assume("jobs that share a name are different jobs; the later ones end in -2, -3 and so on");
    }
    this.timesNamed.set(name, 1);
    return name;
  }

  private fail(): never {
    throw new InputError(this.findings, this.loaded.sources);
  }
}
