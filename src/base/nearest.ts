import { distance } from "fastest-levenshtein";

/** The candidate that `word` is most likely a misspelling of, if any is close enough. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const lowered = word.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.min(4, Math.max(2, Math.floor(word.length / 3)), word.length - 1) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= bestDistance) continue;
    const candidateDistance = distance(lowered, candidate.toLowerCase());
    // Two swapped letters count as two edits, but are the likelier slip.
    const winsTie =
      best !== undefined &&
      candidateDistance === bestDistance &&
      hasSameLetters(word, candidate) &&
      !hasSameLetters(word, best);
    if (candidateDistance < bestDistance || winsTie) [best, bestDistance] = [candidate, candidateDistance];
  }
  return best;
}

function hasSameLetters(a: string, b: string): boolean {
  const letters = (text: string): string => [...text.toLowerCase()].sort().join("");
  return a.length === b.length && letters(a) === letters(b);
}

/** A remedy that names the nearest candidate, or else `otherwise`. */
export function didYouMean(word: string, candidates: Iterable<string>, otherwise: string): string {
  const suggestion = nearest(word, candidates);
  return suggestion === undefined ? otherwise : `did you mean "${suggestion}"?`;
}
