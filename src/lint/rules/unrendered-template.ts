import { properties } from "../example-files.js";
import type { Rule } from "../rule.js";

export const unrenderedTemplate: Rule = {
  id: "unrendered-template",
  severity: "error",
  summary: "A file is a template that has not been rendered.",
  explanation:
    "A placeholder of Jinja, ERB or a build tool stands where Hadoop needs a value, or breaks the file's syntax. " +
    "Lint the file that the template produces.",
  example: {
    flagged: { "yarn-site.xml": properties({ "yarn.scheduler.maximum-allocation-mb": "{{ memory_mb }}" }) },
    corrected: { "yarn-site.xml": properties({ "yarn.scheduler.maximum-allocation-mb": 8192 }) },
  },
};
