import { sh } from '../../connection/script.ts';
import type { Json } from '../../source/value.ts';
import { expanded } from '../expand.ts';
import type { Collector } from './gather.ts';

/** As Python's configparser reads it. Undefined if it is no INI. */
function parseIni(text: string): Json | undefined {
  const sections = new Map<string, [string, string][]>();
  let current: [string, string][] | undefined;
  for (const line of text.split(/\r?\n/).filter((each) => !/^\s*(?:[#;]|$)/.test(each))) {
    const [, section, key, value = ''] = /^\s*(?:\[(.+)\]\s*$|([^=:]+)[=:](.*))/.exec(line) ?? [];
    const last = current?.at(-1);
    if (last && /^\s/.test(line)) last[1] += `\n${line.trim()}`;
    else if (section) current = sections.set(section, []).get(section);
    else if (key && current) current.push([key.trim().toLowerCase(), value.trim()]);
    else return undefined;
  }
  const defaults = sections.get('DEFAULT') ?? [];
  sections.delete('DEFAULT');
  return Object.fromEntries(
    Array.from(sections, ([name, pairs]) => [name, Object.fromEntries([...defaults, ...pairs])]),
  );
}

function parseFact(path: string, text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return parseIni(text) ?? `error loading facts as JSON or ini - please check content: ${path}`;
  }
}

/** Each fact is a line with its path, its text in base64, and a line with a "!" and the exit code. */
export const local: Collector = {
  commands: ({ fact_path, gather_timeout }) => ({
    local: sh`for f in ${expanded(fact_path)}/*.fact; do [ -f "$f" ] || continue
if [ -x "$f" ]; then t=$(timeout -s KILL ${gather_timeout} "$f"); else t=$(cat "$f"); fi; s=$?
printf '%s\n' "$f"; printf %s "$t" | base64; echo "!$s"; done`,
  }),
  facts({ output }) {
    const found = output('local').matchAll(/^(.*\/(.*)\.fact)\n([^!]*)!(\d+)$/gm);
    const entries = Array.from(found, ([, path = '', name, encoded = '', status]) => {
      const text = new TextDecoder().decode(Buffer.from(encoded, 'base64'));
      return [name, status === '0' ? parseFact(path, text) : `Failure executing fact script (${path}), rc: ${status}`];
    });
    return { ansible_local: Object.fromEntries(entries) };
  },
};
