import { Scalar as YamlScalar } from 'yaml';
import { configured } from '../../source/config/settings.ts';
import { combine } from '../../source/merge.ts';
import { type Raw, type RawDict, Template, trusted, type Value } from '../../source/value.ts';
import { vaultSecrets } from '../../source/vault/secrets.ts';
import { VaultValue } from '../../source/vault/value.ts';
import { toYaml } from '../../source/yaml.ts';
import { writeJson } from '../../template/python/json.ts';
import { toText } from '../../template/python/text.ts';

const MASK = '********';

/** How a format writes what plain data cannot hold. */
interface Marks {
  vault(ciphertext: string): unknown;
  /** Text that looks like a template and is none. */
  unsafe(text: string): unknown;
  sorted?: boolean;
  float?(value: number): unknown;
}

const byName = ([a]: [unknown, unknown], [b]: [unknown, unknown]) => (String(a) < String(b) ? -1 : 1);

/** In name order. The layers come lowest precedence first. */
export function flatten(layers: RawDict[]): RawDict {
  return new Map([...combine(layers, configured('DEFAULT_HASH_BEHAVIOUR') === 'merge')].sort(byName));
}

/** Templates stay as they were written, and what came out of an encrypted file is masked. */
function marked(raw: Raw, marks: Marks): unknown {
  if (raw instanceof VaultValue) return marks.vault(raw.text);
  if (Array.isArray(raw)) return raw.map((item) => marked(item, marks));
  if (raw instanceof Map) {
    const entries = marks.sorted ? [...raw].sort(byName) : [...raw];
    return new Map(entries.map(([key, item]) => [key, marked(item, marks)]));
  }
  if (raw !== null && vaultSecrets.has(raw instanceof Template ? raw.text : String(raw))) return MASK;
  if (raw instanceof Template) return raw.text;
  if (typeof raw === 'number') return marks.float?.(raw) ?? raw;
  return typeof raw === 'string' && trusted(raw) !== raw ? marks.unsafe(raw) : raw;
}

export function asJson(raw: Raw): string {
  const under = (key: string) => (text: string) => new Map([[key, text]]);
  const value = marked(raw, { vault: under('__ansible_vault'), unsafe: under('__ansible_unsafe'), sorted: true });
  return `${writeJson(value as Value, { indent: '    ' })}\n`;
}

export function asYaml(raw: Raw): string {
  const node = (value: unknown, style: Partial<YamlScalar>) => Object.assign(new YamlScalar(value), style);
  return toYaml(
    marked(raw, {
      vault: (text) => node(text, { tag: '!vault', type: 'BLOCK_LITERAL' }),
      unsafe: (text) => node(text, { tag: '!unsafe' }),
      float: (value) => node(value, { minFractionDigits: 1 }),
    }),
  );
}

export function asText(raw: Raw): string {
  return toText(marked(raw, { vault: () => MASK, unsafe: String }) as Value);
}
