import { yamlFile } from "../../support/play.js";
import { siteXml } from "../../support/xml.js";
import { MAPRED_SITE, randomJobs, randomNodeGroups } from "../generate.js";
import type { Suite } from "../suite.js";

const suite: Suite = {
  name: "fifo",
  timeTarget: 0.95,
  recorded: 12,
  generate(random) {
    const minimumMb = random.pick([512, 1024, 2048]);
    const maximumMb = random.pick([3072, 8192, 8192]);
    return {
      features: [`minimum allocation ${minimumMb}`, ...(maximumMb < 4096 ? ["oversized requests"] : [])],
      files: {
        "cluster.yaml": yamlFile({ nodes: randomNodeGroups(random) }),
        "workload.yaml": yamlFile({ jobs: randomJobs(random) }),
        "mapred-site.xml": MAPRED_SITE,
        "yarn-site.xml": siteXml({
          "yarn.resourcemanager.scheduler.class":
            "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler",
          "yarn.scheduler.minimum-allocation-mb": minimumMb,
          "yarn.scheduler.maximum-allocation-mb": maximumMb,
        }),
      },
    };
  },
};

export default suite;
