import type { Origin } from "../../base/setting.js";
import { formatSpan, type Span } from "../../base/source.js";
import { tidyFloat } from "../../base/units.js";
import type { LoadedCluster } from "../../config/load-cluster.js";
import { currentName } from "../../config/xml/deprecated-names.js";
import { parseXml, type XmlElement } from "../../config/xml/parse-xml.js";
import type { Properties } from "../../config/xml/properties.js";
import { allQueues } from "../../model/queue.js";

/** One setting of a side, in a form that compares equal however it is laid out. */
export interface Entry extends Origin {
  /** The path of the queue that it belongs to, or `root`. */
  readonly owner: string;
  readonly value: string;
  /** For messages. */
  readonly shown: string;
}

/** Fields of the model that repeat others, or that are no settings. */
const DERIVED = new Set(["root", "children", "declaredKeys", "unreadKeys", "stoppedPaths", "omittedQueues", "file"]);
const PLACES = new Set(["span", "inheritedFrom", "property", "origin"]);

/** Every value of the model that knows where it is set, by its owner and field, with defaults and inheritance resolved. */
export function resolvedSettings({ cluster, sources }: LoadedCluster): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  const visit = (owner: string, field: string, node: unknown): void => {
    if (typeof node !== "object" || node === null) return;
    if ("property" in node && "value" in node) {
      const { property, span, inheritedFrom } = node as Origin;
      const value = JSON.stringify(node.value, (key, part: unknown) => (PLACES.has(key) ? undefined : part)) ?? "";
      const text =
        span &&
        sources
          .get(span.file)
          ?.lineText(span.line)
          .slice(span.column - 1, span.column - 1 + span.length);
      const shown =
        text?.trim() ??
        (/^[\w".-]+$/.test(value) && value !== "null" ? `${shortened(value)} (default)` : "the default");
      entries.set(`${owner} ${field}`, { owner: inheritedFrom ?? owner, property, span, value, shown });
      return;
    }
    const parts: Iterable<[unknown, unknown]> = node instanceof Map ? node : Object.entries(node);
    for (const [key, part] of parts) {
      if (node instanceof Map || !DERIVED.has(String(key))) visit(owner, `${field}/${String(key)}`, part);
    }
  };
  const { scheduling, labelling, aclsEnabled, administrators } = cluster;
  visit("root", "cluster", { scheduling, labelling, aclsEnabled, administrators });
  for (const queue of allQueues<unknown>(scheduling.root)) visit(queue.path, "queue", queue);
  return entries;
}

/** Every setting as the files write it. Those that the model holds, as one of `resolved`, are marked. */
export function writtenSettings(
  loaded: LoadedCluster,
  resolved: Iterable<Entry>,
): Map<string, Entry & { isResolved: boolean }> {
  const { cluster, site, jobSite, sources } = loaded;
  const places = new Set([...resolved].flatMap(({ span }) => (span ? formatSpan(span) : [])));
  const entries = new Map<string, Entry & { isResolved: boolean }>();
  const add = (property: string, text: string, span: Span | undefined, ...also: Span[]): void => {
    const isResolved = [...(span ? [span] : []), ...also].some((each) => places.has(formatSpan(each)));
    entries.set(property, { owner: "root", property, span, value: normalised(text), shown: text.trim(), isResolved });
  };
  const addProperties = (properties: Properties): void => {
    const spans = new Map(properties.all.map(({ name, valueSpan }) => [name, valueSpan]));
    for (const key of properties.keys()) add(currentName(key), properties.peek(key) ?? "", spans.get(key));
  };
  [jobSite, site].forEach(addProperties);

  const siteFiles = new Set([...site.all, ...jobSite.all].map(({ nameSpan }) => nameSpan.file));
  const addElement = (element: XmlElement, path: string): void => {
    const child = (name: string): XmlElement | undefined => element.children.find((each) => each.name === name);
    const [name, value] = [child("name"), child("value")];
    if (element.name === "property" && name)
      return value && add(name.text.trim(), value.text, value.textSpan, name.textSpan);
    if (element.name === "queuePlacementPolicy") return add(element.name, outline(element), element.span);
    if (element.children.length === 0 && element.text.trim() !== "")
      add(path, element.text, element.textSpan, element.span);
    for (const each of element.children) addElement(each, `${path}/${each.attributes.name ?? each.name}`);
  };
  for (const [file, source] of sources) {
    const root = siteFiles.has(file) || !/^\s*</.test(source.text) ? undefined : parseXml(source, () => undefined);
    if (root) addElement(root, root.name);
  }
  if (cluster.labelling.kind === "mapr") {
    const { file, matching } = cluster.labelling;
    add("labelMatching", matching, undefined);
    const lines = file?.source.text
      .split(/\r\n?|\n/)
      .map((line) => line.trim())
      .filter((line) => /^[^#]/.test(line));
    if (file) add(LABELS_FILE, lines!.join("; "), file.source.spanAt(0));
  }
  for (const [user, groups] of cluster.groups) add(`${GROUPS}${user}`, groups.join(","), undefined);
  return entries;
}

export const LABELS_FILE = "the labels file";
export const GROUPS = "the groups of ";

function outline({ name, attributes, children }: XmlElement): string {
  const words = Object.entries(attributes)
    .sort()
    .map(([key, value]) => (key === "name" ? value : `${key}=${value}`));
  const inner = children.map(outline).join(", ");
  return name === "queuePlacementPolicy" ? inner : words.join(" ") + (inner && ` (${inner})`);
}

function normalised(text: string): string {
  const trimmed = text.trim().replace(/\s+/g, " ").replace(/ ?, ?/g, ",");
  if (/^(?:true|false)$/i.test(trimmed)) return trimmed.toLowerCase();
  return /^-?\d+\.\d+$/.test(trimmed) ? String(Number(trimmed)) : trimmed;
}

/** A Java `float` as it would be written. */
function shortened(json: string): string {
  return /^-?\d+\.\d+$/.test(json) ? String(tidyFloat(Number(json))) : json.replaceAll('"', "");
}
