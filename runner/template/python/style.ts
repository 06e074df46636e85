import { fail } from '../errors.ts';
import { checkLimit } from '../limits.ts';
import { absolute, fixed, significant, toFloat } from './numbers.ts';
import { padExponent, repeatText, repr } from './text.ts';
import { characters, type Numeric } from './values.ts';

/** How one placeholder shows its value, in either of Python's two ways of formatting. */
export interface Style {
  fill: string;
  /** `=` pads between the sign and the digits. */
  align: string;
  sign: string;
  /** The `#` flag. */
  alternate: boolean;
  width: number;
  precision: number | undefined;
  /** The letter, or nothing for a float as it usually prints. */
  type: string;
  separator?: string;
  noNegativeZero?: boolean;
}

export function pad(text: string, { fill, align, width }: Pick<Style, 'fill' | 'align' | 'width'>, head = ''): string {
  const gap = Math.max(width - head.length - characters(text).length, 0);
  if (align === '=') return head + repeatText(fill, gap) + text;
  const before = align === '<' ? 0 : align === '^' ? Math.floor(gap / 2) : gap;
  return repeatText(fill, before) + head + text + repeatText(fill, gap - before);
}

const RADIXES: Record<string, number> = { x: 16, X: 16, o: 8, b: 2 };

export function formatInteger(value: bigint, style: Style): string {
  const radix = RADIXES[style.type];
  const plain = absolute(value).toString(radix);
  const digits = repeatText('0', (style.precision ?? 0) - plain.length) + plain;
  const head = (value < 0n ? '-' : style.sign) + (style.alternate && radix ? `0${style.type}` : '');
  return finish(head, digits, '', style);
}

export function formatFloat(value: Numeric, style: Style): string {
  const float = toFloat(value) * (style.type === '%' ? 100 : 1);
  const body = Number.isFinite(float) ? floatDigits(Math.abs(float), style) : repr(Math.abs(float));
  const isNegative = (float < 0 || Object.is(float, -0)) && !(style.noNegativeZero && Number(body) === 0);
  const whole = /^\d*/.exec(body)?.[0] ?? '';
  return finish(
    isNegative ? '-' : style.sign,
    whole,
    body.slice(whole.length) + (style.type === '%' ? '%' : ''),
    style,
  );
}

function floatDigits(size: number, { type, precision, alternate }: Style): string {
  if (type === '' && precision === undefined) return repr(size);
  const places = precision ?? 6;
  const point = (digits: string) => (alternate && !digits.includes('.') ? `${digits}.` : digits);
  if (/[f%]/i.test(type)) return point(fixed(size, places));
  const isGeneral = !/e/i.test(type);
  const count = isGeneral ? Math.max(places, 1) : places + 1;
  const [digits, exponent] = significant(size, count);
  const trim = (text: string) =>
    isGeneral && !alternate && text.includes('.') ? text.replace(/\.?0*$/, '') : point(text);
  if (isGeneral && exponent >= -4 && exponent < count - Number(type === '')) {
    const text = trim(fixed(size, count - 1 - exponent));
    return type === '' && !text.includes('.') ? `${text}.0` : text;
  }
  const mantissa = trim(digits.replace(/^.(?=.)/, '$&.'));
  return padExponent(`${mantissa}e${exponent < 0 ? '' : '+'}${exponent}`);
}

function finish(head: string, whole: string, tail: string, style: Style): string {
  const { separator, type } = style;
  let grouped = whole;
  if (separator && whole) {
    const size = RADIXES[type] ? 4 : 3;
    // Zeros that pad a number are grouped like its digits.
    const room = style.fill === '0' && style.align === '=' ? style.width - head.length - tail.length : 0;
    checkLimit('digits', room);
    const digits = whole.padStart(room - Math.floor((room - 1) / (size + 1)), '0');
    grouped = digits.replace(new RegExp(`(?!^)(?=(?:.{${size}})+$)`, 'g'), separator);
  }
  const cased = (text: string) => (/[A-Z]/.test(type) ? text.toUpperCase() : text);
  return pad(cased(grouped + tail), style, cased(head));
}

export function character(code: bigint): string {
  return code >= 0n && code <= 0x10ffffn ? String.fromCodePoint(Number(code)) : fail('No character has that number.');
}
