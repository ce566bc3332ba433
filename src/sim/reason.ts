import { formatExpression } from "../labels/expression.js";
import type { Refusal } from "../model/refusal.js";
import type { Engine } from "./engine.js";
import type { SimJob, SimStage } from "./job.js";

/** Why a job was refused, or now holds less than it asks for. A job that only awaits a heartbeat has no reason. */
export function reasonFor(engine: Engine, job: SimJob, { isBrief = false } = {}): Refusal | undefined {
  if (!job.isLive) return job.refusal;
  for (const stage of job.stages) {
    const refusal = stage.pending > 0 ? refuseStage(engine, stage, isBrief) : undefined;
    if (refusal) return refusal;
  }
  return undefined;
}

/** What no setting of a queue could cure comes first, then the queue's limits, then a mere lack of room. */
function refuseStage(engine: Engine, stage: SimStage, isBrief: boolean): Refusal | undefined {
  const prospect = engine.prospects.of(stage);
  if (!prospect.hasPartition) return { kind: "no-nodes", partition: stage.partition };
  if (prospect.groups.length === 0) return labelMismatch(engine, stage.job);
  return prospect.oversize ?? engine.scheduler.refusal(stage, isBrief) ?? prospect.refuseIfFull(engine.version);
}

function labelMismatch({ cluster: { labelling } }: Engine, { label, spec, queue }: SimJob): Refusal {
  const policy = queue.labelPolicy.value;
  const sides = [policy !== "PREFER_QUEUE" && spec.label, policy !== "PREFER_JOB" && queue.label];
  const [setting, ...alsoSetBy] = sides
    .filter((side) => side !== false && side !== undefined)
    .filter((side) => !label.ignored.some((ignored) => ignored.label === side));
  return {
    kind: "label-mismatch",
    expression: formatExpression(label.expression!),
    labelListEmpty: labelling.kind === "mapr" && !labelling.file?.knownLabels.size,
    setting,
    alsoSetBy,
  };
}
