import type { Report } from "../../base/finding.js";
import type { Source, Span } from "../../base/source.js";
import { javaTrim } from "../../base/text.js";
import type { SourceSet } from "../files.js";
import { localName, parseXmlWithIncludes } from "./includes.js";
import type { XmlElement } from "./parse-xml.js";
import type { Property } from "./properties.js";

/** The properties of a Hadoop configuration file; none if it is missing or malformed. */
export function readProperties(sources: SourceSet, name: string, report: Report): Property[] {
  const source = sources.open(name);
  return source ? propertiesIn(source, sources, report) : [];
}

interface Draft {
  name?: { readonly text: string; readonly span: Span };
  value?: { readonly text: string; readonly span: Span };
  isFinal?: boolean;
}

/** Hadoop takes a `<property>` wherever it stands, whatever the elements around it are called. */
export function propertiesIn(source: Source, sources: SourceSet, report: Report): Property[] {
  const properties: Property[] = [];
  // One draft for all, as in Hadoop: a property inside another one replaces it.
  let draft: Draft = {};
  const visit = (element: XmlElement): void => {
    const { attributes, text, span, textSpan } = element;
    const tag = localName(element);
    if (tag === "property") {
      const given = (value: string | undefined): Draft["name"] => (value === undefined ? value : { text: value, span });
      draft = { name: given(attributes.name), value: given(attributes.value), isFinal: attributes.final === "true" };
    }
    element.children.forEach(visit);
    if (tag === "name" && text !== "") draft.name = { text: javaTrim(text), span: textSpan };
    else if (tag === "value" && text !== "") draft.value = { text, span: textSpan };
    else if (tag === "final") draft.isFinal = text === "true";
    else if (tag === "property") {
      const { name, value, isFinal = false } = draft;
      draft = {};
      if (!name || !(value ?? isFinal)) return;
      const property = { name: name.text, value: value?.text ?? "", isFinal, nameSpan: name.span };
      properties.push(
        value ? { ...property, valueSpan: value.span } : { ...property, valueSpan: span, onlyLocks: true },
      );
    }
  };
  const root = parseXmlWithIncludes(source, sources, report);
  if (root) visit(root);
  return properties;
}
