import { distance } from 'fastest-levenshtein';

/** The candidate that `word` most likely misspells, if any is near enough. */
export function suggest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  // Two edits cover a swapped pair of letters, but would turn any very short word into any other.
  let limit = word.length < 4 ? 1 : Math.max(2, Math.floor(word.length / 4));
  for (const candidate of candidates) {
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits > limit) continue;
    best = candidate;
    limit = edits - 1;
  }
  return best;
}

/** A remedy that names the likely spelling. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const nearest = suggest(word, candidates);
  return nearest === undefined ? undefined : `Did you mean "${nearest}"?`;
}
