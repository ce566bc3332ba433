// npm run fuzz -- [--seconds 60] [--from SEED] [--kind NAME]... [--keep DIR]
// A fault is printed with its seed; `--from SEED --seconds 0`, with the same kinds, tries that one input again.
import { parseArgs } from "node:util";
import { fuzz } from "./supervise.js";

const { values } = parseArgs({
  options: {
    seconds: { type: "string", default: "60" },
    from: { type: "string", default: String(Date.now() % 1e9) },
    kind: { type: "string", multiple: true },
    keep: { type: "string" },
  },
});

function* seeds() {
  const endMs = Date.now() + Number(values.seconds) * 1000;
  let seed = Number(values.from);
  do yield seed++;
  while (Date.now() < endMs);
}

const { inputs, commands, answered, faults } = await fuzz({
  seeds: seeds(),
  kinds: values.kind,
  patienceMs: 10_000,
  keepIn: values.keep,
  onFault: console.log,
});
const reached = [...answered.values()].reduce((sum, count) => sum + count, 0);
console.log(
  `${inputs} inputs from seed ${values.from}, ${commands} commands (${reached} answered), ${faults.length} faults`,
);
process.exitCode = faults.length > 0 ? 1 : 0;
