export type Values = Record<string, string | number | boolean>;

export function escapeXml(text: string) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

/** A Hadoop configuration file with one property on each line, the first on line 3. */
export function siteXml(properties: Values) {
  const lines = Object.entries(properties).map(
    ([name, value]) => `  <property><name>${name}</name><value>${escapeXml(String(value))}</value></property>\n`,
  );
  return `<?xml version="1.0"?>\n<configuration>\n${lines.join("")}</configuration>\n`;
}

export function prefixed(prefix: string, values: Values): Values {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [prefix + key, value]));
}

export function capacityKey(suffix: string) {
  return `yarn.scheduler.capacity.${suffix}`;
}

/** A `capacity-scheduler.xml` with these keys, each less its prefix. */
export function capacityXml(keys: Values) {
  return siteXml(prefixed(capacityKey(""), keys));
}
