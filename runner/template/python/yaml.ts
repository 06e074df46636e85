import type { Scalar, Value } from '../../source/value.ts';
import { toYaml } from '../../source/yaml.ts';
import { order } from './compare.ts';
import { joinText, repr } from './text.ts';
import { entries, isScalar, toMapping } from './values.ts';

interface Layout {
  indent: number;
  sortKeys: boolean;
  /** Whether to write collections on one line. If undefined, only the innermost ones are. */
  flow: boolean | undefined;
}

/** PyYAML's layout, which the `yaml` library cannot produce, so that a file that Ansible wrote stays unchanged. */
export function writeYaml(root: Value, { indent, sortKeys, flow }: Layout): string {
  const pairs = (value: Value) => entries(toMapping(value)).sort(([a], [b]) => (sortKeys ? order(a, b) : 0));

  const isInline = (value: Value) => {
    if (isScalar(value)) return true;
    const children = Array.isArray(value) ? value : pairs(value).map(([, item]) => item);
    return children.length === 0 || (flow ?? children.every(isScalar));
  };

  const inline = (value: Value, nested: boolean): string => {
    if (isScalar(value)) return scalar(value, nested);
    if (Array.isArray(value))
      return `[${joinText(
        value.map((item) => inline(item, true)),
        ', ',
      )}]`;
    return `{${joinText(
      pairs(value).map(([key, item]) => `${scalar(key, true)}: ${inline(item, true)}`),
      ', ',
    )}}`;
  };

  const gap = ' '.repeat(indent);
  const lines = (value: Value): string[] => {
    if (isInline(value)) return [inline(value, false)];
    if (Array.isArray(value)) {
      const dash = (item: Value) => (isInline(item) ? '- ' : '-'.padEnd(indent));
      return value.flatMap((item) => lines(item).map((line, index) => (index === 0 ? dash(item) : gap) + line));
    }
    return pairs(value).flatMap(([key, item]) => {
      const label = `${scalar(key, false)}:`;
      if (isInline(item)) return [`${label} ${inline(item, false)}`];
      return [label, ...lines(item).map((line) => (Array.isArray(item) ? line : gap + line))];
    });
  };

  return `${joinText(lines(root), '\n')}\n`;
}

function scalar(value: Scalar, inFlow: boolean): string {
  // YAML 1.1 takes a number for a float only if it has a dot.
  if (typeof value === 'number')
    return repr(value)
      .replace(/^(-?\d+)e/, '$1.0e')
      .replace(/inf|nan/, '.$&');
  if (typeof value !== 'string') return String(value);
  const unprintable = /[\p{Cc}\p{Cs}\u2028\u2029\ufeff]/gu;
  if (value.match(unprintable)) {
    return JSON.stringify(value).replace(
      unprintable,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  }
  const isPlain = toYaml(value) === `${value}\n` && !/^(=|<<)$/.test(value) && !(inFlow && /[,[\]{}:?]/.test(value));
  return isPlain ? value : `'${value.replaceAll("'", "''")}'`;
}
