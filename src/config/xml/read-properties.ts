import type { Report } from "../../base/finding.js";
import type { SourceSet } from "../files.js";
import { parseXml } from "./parse-xml.js";
import type { Property } from "./properties.js";

/** The properties of a Hadoop configuration file; none if it is missing or malformed. */
export function readProperties(sources: SourceSet, name: string, report: Report): Property[] {
  const source = sources.open(name);
  const root = source && parseXml(source, report);
  return (root?.children ?? []).flatMap(({ children }) => {
    const [key, value, final] = ["name", "value", "final"].map((tag) =>
      children.findLast((child) => child.name === tag),
    );
    if (!key || !value || value.text === "") return [];
    const isFinal = final?.text === "true";
    return [{ name: key.text.trim(), value: value.text, isFinal, nameSpan: key.textSpan, valueSpan: value.textSpan }];
  });
}
