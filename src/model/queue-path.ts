// A queue's path is its name after those of its ancestors, with dots between: `root.batch.etl`.

export function isWithin(path: string, ancestor: string): boolean {
  return path === ancestor || path.startsWith(`${ancestor}.`);
}

/** Empty for `root`. */
export function parentPath(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf(".")));
}

export function withRoot(name: string): string {
  return name === "root" || name.startsWith("root.") ? name : `root.${name}`;
}

/** A user's or a group's name as a queue's, in which a dot would start another level. */
export function asQueueName(name: string): string {
  return name.replaceAll(".", "_dot_");
}

export function fromQueueName(name: string): string {
  return name.replaceAll("_dot_", ".");
}
