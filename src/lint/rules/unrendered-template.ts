import { hasPlaceholder } from "../../config/templates.js";
import { properties } from "../example-files.js";
import type { Rule } from "../rule.js";

export const unrenderedTemplate: Rule = {
  id: "unrendered-template",
  severity: "error",
  summary: "A file is a template that has not been rendered.",
  explanation:
    "A placeholder of Jinja, ERB or a build tool stands where Hadoop needs a value, or breaks the file's syntax. " +
    "Lint the file that the template produces. It is a warning when Hadoop would start all the same.",
  example: {
    flagged: { "yarn-site.xml": properties({ "yarn.scheduler.maximum-allocation-mb": "{{ memory_mb }}" }) },
    corrected: { "yarn-site.xml": properties({ "yarn.scheduler.maximum-allocation-mb": 8192 }) },
  },
  *check({ propertyFiles }) {
    for (const keys of propertyFiles.values()) {
      const key = keys.find(({ name, value }) => hasPlaceholder(name) || hasPlaceholder(value));
      if (!key) continue;
      yield {
        span: hasPlaceholder(key.name) ? key.nameSpan : key.valueSpan,
        severity: "warning",
        message: "this looks like a template, not yet rendered, and Hadoop takes the placeholder as it stands",
        help: "render it, and lint the result",
      };
    }
  },
};
