import type { Position } from '../source/errors.ts';
import type { Value } from '../source/value.ts';
import { at } from './errors.ts';
import { checkLimit } from './limits.ts';
import { Marker, OMIT } from './python/markers.ts';
import { toText } from './python/text.ts';
import { isScalar } from './python/values.ts';
import { finalize } from './views.ts';

/** A value as it shows among text. */
export function printed(value: Value): string {
  if (value === null || value === OMIT) return '';
  return toText(isScalar(value) || value instanceof Marker ? value : finalize(value));
}

/** Many small pieces are joined as they come, so that they take no more memory than their text. */
const PIECES_IN_A_CHUNK = 4096;

/** What a template puts out. A lone piece keeps its type; several are joined as text. */
export class Output {
  /** After `extends`, only the template that is extended puts anything out. */
  isMuted = false;
  private lone: { value: Value; position: Position | undefined } | undefined;
  private chunks = '';
  private pieces: string[] = [];
  private size = 0;
  private count = 0;

  add(value: Value, position?: () => Position | undefined): void {
    if (value === null) return;
    if (++this.count === 1) {
      // A later statement may change the list or mapping.
      const copy = Array.isArray(value) ? value.slice() : value instanceof Map ? new Map(value) : value;
      this.lone = { value: copy, position: position?.() };
      return;
    }
    const { lone } = this;
    this.lone = undefined;
    if (lone) this.write(at(lone.position, () => printed(lone.value)));
    this.write(printed(value));
  }

  result(): Value {
    return this.count > 1 ? this.chunks + this.pieces.join('') : (this.lone?.value ?? null);
  }

  private write(text: string): void {
    this.size += text.length;
    checkLimit('characters', this.size);
    if (this.pieces.push(text) < PIECES_IN_A_CHUNK) return;
    this.chunks += this.pieces.join('');
    this.pieces = [];
  }
}
