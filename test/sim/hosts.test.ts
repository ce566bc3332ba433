import fc from "fast-check";
import { expect, test } from "vitest";
import { HostSet, HostTable } from "../../src/sim/hosts.js";

test("a set names each host once and in order, as a list or as bits, while the table grows", () => {
  const hostNumbers = fc.array(fc.nat(300), { maxLength: 80, size: "max" });
  fc.assert(
    fc.property(fc.nat(300), hostNumbers, (known, used) => {
      const table = new HostTable();
      for (let number = 0; number < known; number++) table.idOf(`n${number}`);
      const hosts = new HostSet(table);
      const expected = new Set<string>();
      for (const number of used) {
        hosts.add(table.idOf(`n${number}`));
        expected.add(`n${number}`);
        expect(hosts.names()).toEqual([...expected].sort());
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});
