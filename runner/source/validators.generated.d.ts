import type { ValidateFunction } from 'ajv';

/** Written by scripts/generate-validators.ts: each schema's compiled check and its JSON text, by name. */
export const validators: ReadonlyMap<string, { check: ValidateFunction; text: string }>;
