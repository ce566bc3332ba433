import { expect, test } from "vitest";
import { foldHosts } from "../../src/base/fold-hosts.js";

test.each([
  [
    ["n2", "n10", "n9", "n1"],
    ["n[1-2]", "n[9-10]"],
  ],
  [
    ["n09.a1.com", "n10.a1.com", "n11.b.com"],
    ["n[09-10].a1.com", "n11.b.com"],
  ],
  [
    ["master", "r1n1", "r1n2", "r2n3"],
    ["master", "r1n[1-2]", "r2n3"],
  ],
  [
    ["n01", "n2"],
    ["n01", "n2"],
  ],
])("%j", (hosts, folded) => expect(foldHosts(hosts)).toEqual(folded));
