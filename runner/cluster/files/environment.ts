import { splitWords } from '../../connection/words.ts';

/** A line of an EnvironmentFile. Within double quotes systemd unescapes just these four characters. */
export const environmentLine = (name: string, value: string) => `${name}="${value.replace(/["\\`$]/g, '\\$&')}"\n`;

export function parseEnvironmentFile(text: string): [name: string, value: string][] {
  return Array.from(text.matchAll(/^\s*([A-Za-z_]\w*)=(.*?)\s*$/gm), ([, name = '', value = '']) => [
    name,
    /^["']/.test(value) ? splitWords(value).join(' ') : value,
  ]);
}
