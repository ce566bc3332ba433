import { readdirSync } from "node:fs";
import { readDirectory } from "../../support/directories.js";
import { fixturePath } from "../../support/paths.js";
import type { Files } from "../../support/play.js";
import { MUTATIONS } from "../mutate.js";
import type { Suite } from "../suite.js";

const JUDGED = ["yarn-site.xml", "capacity-scheduler.xml", "fair-scheduler.xml"];

/** The examples that Apache Hadoop can judge, without nodes or jobs: the question is whether they load. */
function originals(): Files[] {
  return readdirSync(fixturePath(""))
    .sort()
    .map((name) => Object.entries(readDirectory(fixturePath(name))).filter(([file]) => JUDGED.includes(file)))
    .map((entries) => Object.fromEntries(entries))
    .filter((files) => Object.keys(files).length > 1 && files["yarn-site.xml"]?.includes("node.labels.file") === false);
}

let cached: Files[] | undefined;

const suite: Suite = {
  name: "mutations",
  timeTarget: 1,
  recorded: 400,
  generate(random) {
    let files = random.pick((cached ??= originals()));
    const features: string[] = [];
    for (const wanted = random.pick([1, 1, 2]); features.length < wanted;) {
      const [feature, mutate] = random.pick(Object.entries(MUTATIONS));
      const changed = mutate(files, random);
      if (!changed) continue;
      files = { ...files, ...changed };
      features.push(feature);
    }
    return { files, features };
  },
};

export default suite;
