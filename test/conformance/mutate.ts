import type { Random } from "../../src/base/random.js";
import type { Files } from "../support/play.js";
import { escapeXml } from "../support/xml.js";

const SITE = "yarn-site.xml";
const CAPACITY = "capacity-scheduler.xml";
const FAIR = "fair-scheduler.xml";

const words = (text: string) => text.trim().split(/\s+/);

const NUMBERS = words("0 1 -1 -2 2 0.5 1.5 50 100 101 100.0 1e2 0x10 010 +5 5. .5 5f 5L 2147483648 NaN Infinity");
const VALUES = [
  ...NUMBERS,
  ...NUMBERS,
  ...words("true false TRUE yes * fair fifo drf FIFO DRF utilization RUNNING STOPPED stopped DRAINING gpu a,b a,,b ,"),
  ...words("50% 2w 0w 1,000 8g 4096mb [memory=4096,vcores=4] [memory=4Gi] [memory=50%,vcores=2w] [] memory-mb=2048"),
  ...words("${nothing} {{value}} u:ann:batch u:%user:%user g:etl:nowhere u:ann"),
  ...["", " ", " 50 ", "\n  50\n", "50\u00a0", "4096 mb, 4 vcores", "4 vcores", "50% cpu, 50% memory", "ann etl"],
];

const QUEUE_KEYS = words(`
  capacity maximum-capacity queues state user-limit-factor minimum-user-limit-percent maximum-applications
  maximum-am-resource-percent max-parallel-apps priority ordering-policy accessible-node-labels
  accessible-node-labels.gpu.capacity accessible-node-labels.gpu.maximum-capacity default-node-label-expression
  maximum-allocation-mb maximum-allocation-vcores maximum-allocation default-application-priority disable_preemption
  maximum-application-lifetime default-application-lifetime acl_submit_applications acl_application_max_priority
  user-settings.ann.weight auto-create-child-queue.enabled auto-queue-creation-v2.enabled`);
const CAPACITY_KEYS = words(`
  maximum-applications maximum-am-resource-percent node-locality-delay rack-locality-additional-delay queue-mappings
  resource-calculator max-parallel-apps user.max-parallel-apps global-queue-max-application user-limit-factor
  minimum-user-limit-percent per-node-heartbeat.maximum-offswitch-assignments legacy-queue-mode.enabled`);
const SITE_KEYS = words(`
  scheduler.minimum-allocation-mb scheduler.maximum-allocation-mb scheduler.minimum-allocation-vcores
  scheduler.maximum-allocation-vcores scheduler.increment-allocation-mb cluster.max-application-priority acl.enable
  scheduler.fair.preemption scheduler.fair.max.assign scheduler.fair.locality.threshold.node
  scheduler.fair.preemption.cluster-utilization-threshold scheduler.fair.update-interval-ms
  scheduler.fair.waitTimeBeforeKill resourcemanager.scheduler.monitor.enable
  resourcemanager.monitor.capacity.preemption.total_preemption_per_round`);
const FAIR_ELEMENTS = words(`
  weight minResources maxResources maxChildResources maxContainerAllocation maxRunningApps maxAMShare schedulingPolicy
  minSharePreemptionTimeout fairSharePreemptionTimeout fairSharePreemptionThreshold allowPreemptionFrom aclSubmitApps
  queueMaxAppsDefault userMaxAppsDefault queueMaxAMShareDefault queueMaxResourcesDefault defaultQueueSchedulingPolicy
  defaultFairSharePreemptionTimeout defaultMinSharePreemptionTimeout defaultFairSharePreemptionThreshold`);
const FAIR_FRAGMENTS = [
  ...["", " ", "a.b", "root", "default", "batch", "a b", "\u00a0"].map((name) => `<queue name="${name}"/>`),
  ...words("specified user primaryGroup nestedUserQueue default reject nobody").flatMap((name) => [
    `<rule name="${name}"/>`,
    `<queuePlacementPolicy><rule name="${name}" create="false"/></queuePlacementPolicy>`,
    `<queuePlacementPolicy><rule name="${name}"/><rule name="default"/></queuePlacementPolicy>`,
  ]),
  ...["<queue/>", '<pool name="p" type="parent"/>', "<user/>", "<reservation/>", "<queuePlacementPolicy/>"],
];
const STRAY_TEXT = [
  ...words(`& && < > ]]> " &amp; &nbsp; &#0; &#65; <!-- --> <![CDATA[x]]> <?pi?> <x/> <x:y/> </x> <!--a--b--> “ é`),
  ...["\t", "\r\n", "\u0001", "\ufeff", '<?xml version="1.0"?>', "<!DOCTYPE configuration>", "{% if x %}", "# note\n"],
];

const PROPERTY = /<property>[^]*?<\/property>/g;
const ELEMENT = /<(\w+)[^<>]*\/>|<(\w+)>[^<]*<\/\2>|<(property|queue)\b[^<>/]*>[^]*?<\/\3>/g;
const AFTER_TAG = /(?<=>)/g;

/** The changed files, or `undefined` where the mutation does not apply. */
type Mutation = (files: Files, random: Random) => Files | undefined;

const property = (name: string, value: string) =>
  `<property><name>${name}</name><value>${escapeXml(value)}</value></property>\n`;

function appended(files: Files, name: string, text: string) {
  return name in files ? { [name]: files[name]!.replace("</configuration>", (end) => text + end) } : undefined;
}

/** Rewrites one match of the pattern, in the named file or else mostly in the scheduler's. */
function rewrite(pattern: RegExp, change: (found: string, random: Random) => string, only?: string): Mutation {
  return (files, random) => {
    const name = only ?? (random.chance(0.2) ? SITE : FAIR in files ? FAIR : CAPACITY);
    const text = files[name] ?? "";
    const match = random.pick([...text.matchAll(pattern)]);
    if (!match) return undefined;
    return {
      [name]: text.slice(0, match.index) + change(match[0], random) + text.slice(match.index + match[0].length),
    };
  };
}

function mistyped(word: string, random: Random) {
  const at = random.integer(0, word.length - 1);
  const [before, letter, after] = [word.slice(0, at), word[at]!, word.slice(at + 1)];
  return before + random.pick(["", letter + letter, letter.toUpperCase(), ` ${letter}`]) + after;
}

function moved(from: string, to: string): Mutation {
  return (files, random) => {
    const block = random.pick(files[from]?.match(PROPERTY) ?? []);
    const target = block && appended(files, to, block);
    return target ? { ...target, [from]: files[from]!.replace(block, "") } : undefined;
  };
}

const queueKey: Mutation = (files, random) => {
  const paths = [...(files[CAPACITY] ?? "").matchAll(/capacity\.(root(?:\.\w+)*)\.(?:capacity|queues)</g)];
  const key = `yarn.scheduler.capacity.${random.pick(paths)?.[1] ?? "root"}.${random.pick(QUEUE_KEYS)}`;
  return appended(files, CAPACITY, property(key, random.pick(VALUES)));
};

const siteKey = (random: Random) => property(`yarn.${random.pick(SITE_KEYS)}`, random.pick(VALUES));

const fairElement = (random: Random) => {
  const name = random.pick(FAIR_ELEMENTS);
  return `<${name}>${escapeXml(random.pick(VALUES))}</${name}>`;
};

/** Puts something first inside an element, which may have been an empty one. */
function inside(content: (random: Random) => string): Mutation {
  const open = (tag: string, random: Random) =>
    tag.endsWith("/>") ? `${tag.slice(0, -2)}>${content(random)}</${/\w+/.exec(tag)![0]}>` : tag + content(random);
  return rewrite(/<(?:allocations|queue|queuePlacementPolicy|rule)\b[^<>]*>/g, open, FAIR);
}

export const MUTATIONS: Record<string, Mutation> = {
  "text: a character lost": rewrite(/\S/g, () => ""),
  "text: a stray mark anywhere": rewrite(/[^]/g, (found, random) => random.pick(STRAY_TEXT) + found),
  "text: a stray mark after a tag": rewrite(AFTER_TAG, (_, random) => random.pick(STRAY_TEXT)),
  "text: a stray mark at an end": rewrite(/^|$/g, (_, random) => random.pick(STRAY_TEXT)),
  "text: cut short": rewrite(/<\/\w+>\s*$|^[^]+/g, (found, random) =>
    found.slice(0, random.integer(0, found.length - 1)),
  ),
  "text: a name mistyped": rewrite(/(?<=<name>|name=")[^<"]+/g, mistyped),
  "structure: a tag lost": rewrite(/<[^<>]+>/g, () => ""),
  "structure: an element lost": rewrite(ELEMENT, () => ""),
  "structure: an element twice": rewrite(ELEMENT, (found) => found + found),
  "structure: an element wrapped": rewrite(ELEMENT, (found, random) => {
    const name = random.pick(["property", "configuration", "value", "group"]);
    return `<${name}>${found}</${name}>`;
  }),
  "structure: an element renamed": rewrite(/<(\w+)>[^]*?<\/\1>|<(name|value)>[^<]*<\/\2>/g, (found, random) => {
    const name = /\w+/.exec(found)![0];
    const other = random.pick([name.toUpperCase(), `${name}s`]);
    return `<${other}>${found.slice(name.length + 2, -name.length - 3)}</${other}>`;
  }),
  "structure: a queue or a rule added": inside((random) => random.pick(FAIR_FRAGMENTS)),
  "value: replaced": rewrite(/(?<=<(?!name)\w+>)[^<\n]+(?=<\/)|(?<=\w=")[^"]+/g, (_, random) => random.pick(VALUES)),
  "value: mistyped": rewrite(/(?<=<(?!name)\w+>)[^<\n]+(?=<\/)/g, mistyped),
  "value: a queue's key added": queueKey,
  "value: a scheduler's key added": (files, random) =>
    appended(files, CAPACITY, property(`yarn.scheduler.capacity.${random.pick(CAPACITY_KEYS)}`, random.pick(VALUES))),
  "value: a site key added": (files, random) => appended(files, SITE, siteKey(random)),
  "value: an element added": inside(fairElement),
  "placement: from the scheduler's file to the site's": moved(CAPACITY, SITE),
  "placement: from the site's file to the scheduler's": moved(SITE, CAPACITY),
  "placement: a site key in the scheduler's file": (files, random) => appended(files, CAPACITY, siteKey(random)),
  "placement: a queue's key in the site's file": (files, random) => {
    const block = queueKey(files, random)?.[CAPACITY]!.match(PROPERTY)?.at(-1);
    const isFinal = random.chance(0.5);
    return block
      ? appended(files, SITE, isFinal ? block.replace("</value>", "$&<final>true</final>") : block)
      : undefined;
  },
};
