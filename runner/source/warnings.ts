import { EventEmitter } from 'node:events';
import type { Position } from './errors.ts';

/** Doubts about a file that still loads. Files are read from every layer, so they are not handed up call by call. */
export const sourceWarnings = new EventEmitter<{ warning: [text: string, position: Position | undefined] }>();
