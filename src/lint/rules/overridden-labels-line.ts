import { groupBy } from "../../base/collections.js";
import { listSome } from "../../base/text.js";
import { plural } from "../../base/units.js";
import { labelledCluster } from "../example-files.js";
import { certainOverrides, describeOverride } from "../labels/overrides.js";
import { groupsByLine, hostsOf, surveyLabels } from "../labels/survey.js";
import type { Rule } from "../rule.js";

export const overriddenLabelsLine: Rule = {
  id: "overridden-labels-line",
  severity: "warning",
  summary: "A later line of the labels file takes labels away from a host.",
  explanation:
    "When several lines match a host, only the last applies: labels do not add up. Without a list of nodes, the " +
    "rule reports only lines that a later one is certain to cover.",
  example: {
    flagged: labelledCluster("node* big\nnode2* good\n"),
    corrected: { "node.labels": "node* big\nnode2* big, good\n" },
  },
  *check({ cluster }) {
    const survey = surveyLabels(cluster);
    if (survey?.matching !== "last") return;
    if (cluster.nodes.length === 0) yield* certainOverrides(survey.file.lines);
    for (const [line, groups] of groupsByLine(survey)) {
      const losers = groupBy(groups, ({ lines }) => lines.at(-1)!);
      losers.delete(line);
      const problems = [...losers].flatMap(
        ([winner, lost]) => describeOverride(line, winner, listSome(hostsOf(lost))) ?? [],
      );
      const [first] = problems;
      if (!first) continue;
      const others = plural(problems.length - 1, "other line overrides", "other lines override");
      yield problems.length === 1 ? first : { ...first, message: `${first.message}; ${others} it too` };
    }
  },
};
