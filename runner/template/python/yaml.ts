import type { Scalar, Value } from '../../source/value.ts';
import { order } from './compare.ts';
import { entries, isNumeric, isScalar, toMapping } from './values.ts';
import { Page } from './yaml-page.ts';
import { isMultiline, writeScalar } from './yaml-scalars.ts';

interface Layout {
  indent: number;
  width: number;
  sortKeys: boolean;
  /** Whether to write collections in brackets. If undefined, only the innermost ones are. */
  flow: boolean | undefined;
  /** The quote or `|` that every scalar should have. */
  style: string;
  start: boolean;
  end: boolean;
}

/** Where a node stands: the indent of its parent, and whether that is in brackets or has it as a value. */
interface Place {
  indent: number;
  inFlow?: boolean;
  inMapping?: boolean;
}

const LONGEST_SIMPLE_KEY = 128;

/** PyYAML's layout, which the `yaml` library cannot produce, so that a file that Ansible wrote stays unchanged. */
export function writeYaml(root: Value, layout: Layout): string {
  const step = layout.indent >= 2 && layout.indent <= 9 ? layout.indent : 2;
  const width = layout.width < 0 ? Number.POSITIVE_INFINITY : layout.width > step * 2 ? layout.width : 80;
  const page = new Page(width);
  const deeper = ({ indent }: Place) => (indent < 0 ? step : indent + step);
  const scalar = (value: Scalar, place: Place, isKey = false) =>
    writeScalar(page, value, {
      indent: deeper(place),
      step,
      inFlow: Boolean(place.inFlow),
      isKey,
      style: layout.style,
    });

  const pair = ([key, item]: [Scalar, Value], place: Place) => {
    const isSimple = !isMultiline(String(key)) && Buffer.byteLength(String(key)) <= LONGEST_SIMPLE_KEY;
    if (!isSimple) page.indicator('?', !place.inFlow);
    scalar(key, place, isSimple);
    if (isSimple) page.write(':');
    else {
      if (!place.inFlow || page.isFull) page.startLine(place.indent);
      page.indicator(':', !place.inFlow);
    }
    node(item, { ...place, inMapping: true });
  };

  const node = (value: Value, place: Place): void => {
    if (isScalar(value)) return void scalar(value, place);
    const pairs = Array.isArray(value) ? undefined : sorted(entries(toMapping(value)), layout.sortKeys);
    const items = pairs?.map(([, item]) => item) ?? (value as Value[]);
    const inFlow = place.inFlow || items.length === 0 || (layout.flow ?? (!layout.style && items.every(isScalar)));
    // A list under a key has its dashes in the key's own column.
    const isLevel = !pairs && place.inMapping && !page.isIndenting;
    const indent = inFlow ? deeper(place) : place.indent < 0 ? 0 : isLevel ? place.indent : deeper(place);
    if (inFlow) page.open(pairs ? '{' : '[');
    for (const [index, item] of items.entries()) {
      if (inFlow && index > 0) page.write(',');
      if (!inFlow || page.isFull) page.startLine(indent);
      if (!inFlow && !pairs) page.indicator('-', true);
      if (pairs?.[index]) pair(pairs[index], { indent, inFlow });
      else node(item, { indent, inFlow });
    }
    if (inFlow) page.write(pairs ? '}' : ']');
  };

  if (layout.start) page.write('---');
  node(root, { indent: -1 });
  page.startLine(0);
  return page.text + (layout.end || page.isOpenEnded ? '...\n' : '');
}

/** Keys that cannot be ordered keep their places. */
function sorted(pairs: [Scalar, Value][], sortKeys: boolean): [Scalar, Value][] {
  const areAlike = pairs.every(([key]) => typeof key === 'string') || pairs.every(([key]) => isNumeric(key));
  return sortKeys && areAlike ? pairs.sort(([a], [b]) => order(a, b)) : pairs;
}
