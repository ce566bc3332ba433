import { refreshNodes, refreshQueues } from "./refresh.js";
import { complain, type Tool, type Verb } from "./words.js";

function onJobTracker(verb: Verb): Verb {
  const refusal = `mradmin: this cluster runs YARN, which has no JobTracker; use \`yarn rmadmin ${verb.syntax}\``;
  return {
    ...verb,
    run: (call) => (call.cluster.model.engine === "mrv1" ? verb.run(call) : complain(call.io, refusal)),
  };
}

export const MRADMIN: Tool = {
  verbs: [refreshQueues, refreshNodes].map(onJobTracker),
  notSimulated: ["refreshServiceAcl", "refreshUserToGroupsMappings", "refreshSuperUserGroupsConfiguration", "safemode"],
  example: "-refreshQueues",
};
