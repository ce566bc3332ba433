import { unique } from "../../base/collections.js";
import { decode, encode } from "../../base/decode.js";
import { type TextEdit, UsageError } from "../../base/finding.js";
import { Source } from "../../base/source.js";
import type { ConfigFiles } from "../files.js";
import { parseXml, type XmlElement } from "../xml/parse-xml.js";
import { escapeXml } from "../xml/write-properties.js";
import { type Splice, spliced } from "./splice.js";
import { appendProperties, appendToRoot, prependChild, replaceText } from "./xml-splices.js";

/** A change to one file of a configuration directory, which keeps every other byte. `file` is its name there. */
export type ConfigEdit = { readonly file: string } & (
  | { readonly kind: "property"; readonly property: string; readonly value: string }
  | {
      /** An element of a Fair Scheduler allocation file: a queue's, a user's, or else one at the top level. */
      readonly kind: "element";
      readonly queue?: string;
      readonly user?: string;
      readonly property: string;
      readonly value: string;
    }
  | ({ readonly kind: "text" } & TextEdit)
);

/** An edit as a reader sees it. `file` is the path that messages give, and `line` is in the file as it was. */
export interface MadeEdit {
  readonly file: string;
  readonly line: number;
  readonly property?: string;
  readonly queue?: string;
  readonly user?: string;
  /** `null` for what was not set. */
  readonly before: string | null;
  readonly after: string;
}

export interface EditedFiles {
  readonly edits: readonly MadeEdit[];
  /** The new bytes of each changed file, in its own encoding. */
  readonly contents: Readonly<Record<string, Uint8Array>>;
  readonly changes: readonly {
    readonly name: string;
    readonly path: string;
    readonly before: string | undefined;
    readonly after: string;
  }[];
}

interface Planned {
  readonly splice: Splice;
  readonly before: string | null;
}

const QUEUE_TAGS = ["queue", "pool"];

/** A file that does not exist is made. */
export function applyEdits(files: ConfigFiles, edits: readonly ConfigEdit[]): EditedFiles {
  const made: MadeEdit[] = [];
  const contents = new Map<string, Uint8Array>();
  const changes = unique(edits.map(({ file }) => file)).map((name) => {
    const own = edits.filter(({ file }) => file === name);
    const bytes = files.read(name);
    const original = bytes ? decode(files.pathOf(name), bytes) : emptyFile(files.pathOf(name), own[0]!);
    const textEdits = own.flatMap((edit) => (edit.kind === "text" ? [plan(original, edit).splice] : []));
    let text = spliced(original.text, textEdits);
    for (const edit of own) {
      const { splice, before } = plan(original, edit);
      const { line } = original.spanAt(splice.start);
      if (edit.kind === "text") made.push({ file: original.file, line, before, after: edit.text });
      else {
        const owner = edit.kind === "element" && { queue: edit.queue, user: edit.user };
        made.push({ file: original.file, line, property: edit.property, ...owner, before, after: edit.value });
        // One edit may make the element that the next one goes into.
        text = spliced(text, [plan(new Source(original.file, text, original.encoding), edit).splice]);
      }
    }
    contents.set(name, encode(text, original.encoding));
    return { name, path: original.file, before: bytes && original.text, after: text };
  });
  return { edits: made, contents: Object.fromEntries(contents), changes };
}

function emptyFile(path: string, edit: ConfigEdit): Source {
  const root = edit.kind === "element" ? "allocations" : "configuration";
  return new Source(path, edit.kind === "text" ? "" : `<?xml version="1.0"?>\n<${root}>\n</${root}>\n`);
}

function plan(source: Source, edit: ConfigEdit): Planned {
  if (edit.kind === "text") {
    const start = source.offsetOf(edit.span);
    const end = start + edit.span.length;
    return { splice: { start, end, text: edit.text }, before: source.text.slice(start, end) };
  }
  const root = parseXml(source, () => {});
  if (!root) throw new UsageError(`cannot edit ${source.file}: it is not well-formed`, "run `lbs lint`");
  return edit.kind === "property"
    ? planProperty(source, root, edit.property, edit.value)
    : planElement(source, root, edit);
}

function planProperty(source: Source, root: XmlElement, name: string, value: string): Planned {
  const property = root.children.findLast((element) => lastChild(element, "name")?.text.trim() === name);
  const holder = property && lastChild(property, "value");
  if (holder) return { splice: replaceText(source, holder, value), before: holder.text };
  return { splice: appendProperties(source, root, [{ name, value }]), before: null };
}

function planElement(source: Source, root: XmlElement, edit: ConfigEdit & { kind: "element" }): Planned {
  const [tags, names] = edit.user === undefined ? [QUEUE_TAGS, queueNames(root, edit.queue)] : [["user"], [edit.user]];
  let owner = root;
  let depth = 0;
  for (let child; depth < names.length && (child = namedChild(owner, tags, names[depth]!)); depth++) owner = child;
  const holder = depth === names.length ? lastChild(owner, edit.property) : undefined;
  if (holder) return { splice: replaceText(source, holder, edit.value), before: holder.text };
  const tag = root.children.some(({ name }) => name === "pool") && tags === QUEUE_TAGS ? "pool" : tags[0]!;
  const xml = names
    .slice(depth)
    .reduceRight(
      (inner, name) => `<${tag} name="${escapeXml(name)}">${inner}</${tag}>`,
      textElement(edit.property, edit.value),
    );
  return { splice: owner === root ? appendToRoot(source, root, xml) : prependChild(source, owner, xml), before: null };
}

/** The names to follow from the top of the file, which may or may not declare `root`. */
function queueNames(root: XmlElement, path: string | undefined): string[] {
  if (path === undefined) return [];
  const names = path.split(".");
  return namedChild(root, QUEUE_TAGS, "root") || names.length === 1 ? names : names.slice(1);
}

function namedChild(parent: XmlElement, tags: readonly string[], name: string): XmlElement | undefined {
  return parent.children.findLast((child) => tags.includes(child.name) && child.attributes.name?.trim() === name);
}

function lastChild(parent: XmlElement, tag: string): XmlElement | undefined {
  return parent.children.findLast((child) => child.name === tag);
}

function textElement(tag: string, text: string): string {
  return `<${tag}>${escapeXml(text)}</${tag}>`;
}
