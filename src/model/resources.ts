/** A node's or a container's size, as it is declared. */
export interface Size {
  readonly memoryMb: number;
  readonly vcores: number;
  /** Everything else, by name: `yarn.io/gpu`, `MILLI_DISKS`, `MAP_SLOTS`, `REDUCE_SLOTS`. */
  readonly resources?: Readonly<Record<string, number>>;
}

/** Whole amounts, one for each of the cluster's `resourceNames`. Memory and cores always come first. */
export type Resources = readonly number[];

export const MEMORY = 0;
export const VCORES = 1;
export const BASIC_RESOURCE_NAMES = ["memory-mb", "vcores"] as const;

/** MapR counts fractions of a disk; thousandths keep the amounts whole. */
export const MILLI_DISKS = "milli-disks";
export const MAP_SLOTS = "map-slots";
export const REDUCE_SLOTS = "reduce-slots";

/**
 * Zeros. V8 has four layouts for arrays of numbers, and throws away the compiled code of the simulator's inner loops
 * each time that it meets another. All vectors made here have one layout: dense, and of doubles from the start.
 */
export function noResources(length: number): number[] {
  const vector = [NaN, NaN];
  while (vector.length > length) vector.pop();
  for (let index = 0; index < length; index++) vector[index] = 0;
  return vector;
}

/** A copy in the layout of `noResources`. */
export function vectorOf(amounts: Resources): number[] {
  const vector = noResources(amounts.length);
  for (let index = 0; index < vector.length; index++) vector[index] = amounts[index]!;
  return vector;
}

export function toResources(size: Size, names: readonly string[]): number[] {
  return vectorOf(
    names.map((name, index) =>
      index === MEMORY ? size.memoryMb : index === VCORES ? size.vcores : (size.resources?.[name] ?? 0),
    ),
  );
}

export function toSize(amounts: Resources, names: readonly string[]): Size {
  const basic = { memoryMb: amounts[MEMORY]!, vcores: amounts[VCORES]! };
  if (names.length === BASIC_RESOURCE_NAMES.length) return basic;
  const others = names.map((name, index) => [name, amounts[index]!] as const).slice(BASIC_RESOURCE_NAMES.length);
  return { ...basic, resources: Object.fromEntries(others) };
}

export function fitsIn(asked: Resources, room: Resources): boolean {
  for (let index = 0; index < asked.length; index++) if (asked[index]! > room[index]!) return false;
  return true;
}

/** Adds in place, `times` over; a negative count subtracts. */
export function addTo(total: number[], amounts: Resources, times = 1): void {
  for (let index = 0; index < total.length; index++) total[index]! += amounts[index]! * times;
}

export function plus(a: Resources, b: Resources): number[] {
  return a.map((amount, index) => amount + b[index]!);
}

export function minus(a: Resources, b: Resources): number[] {
  return a.map((amount, index) => amount - b[index]!);
}

export function leastOfEach(a: Resources, b: Resources): number[] {
  return a.map((amount, index) => Math.min(amount, b[index]!));
}

export function mostOfEach(a: Resources, b: Resources): number[] {
  return a.map((amount, index) => Math.max(amount, b[index]!));
}

/** About how many maps of the default size fill it. */
export function mapsIn({ memoryMb, resources }: Size): number {
  return resources?.[MAP_SLOTS] ?? Math.ceil(memoryMb / 1024);
}
