/** Finds the few names that could contain some text, by their runs of three characters. */
export class NameIndex {
  private readonly everyPosition: readonly number[];
  private readonly positionsByTrigram = new Map<number, number[]>();

  constructor(names: readonly string[]) {
    this.everyPosition = names.map((_, position) => position);
    names.forEach((name, position) => {
      for (let start = 0; start + 3 <= name.length; start++) {
        const key = trigram(name, start);
        const positions = this.positionsByTrigram.get(key);
        if (!positions) this.positionsByTrigram.set(key, [position]);
        else if (positions[positions.length - 1] !== position) positions.push(position);
      }
    });
  }

  /** In ascending order, the position of every name that contains all the literals, and of some that do not. */
  candidates(literals: readonly string[]): readonly number[] {
    let fewest = this.everyPosition;
    for (const literal of literals) {
      for (let start = 0; start + 3 <= literal.length; start++) {
        const positions = this.positionsByTrigram.get(trigram(literal, start)) ?? [];
        if (positions.length < fewest.length) fewest = positions;
      }
    }
    return fewest;
  }
}

/** Characters beyond ASCII may collide, which only adds candidates. */
function trigram(text: string, start: number): number {
  return (
    ((text.charCodeAt(start) & 127) << 14) |
    ((text.charCodeAt(start + 1) & 127) << 7) |
    (text.charCodeAt(start + 2) & 127)
  );
}
