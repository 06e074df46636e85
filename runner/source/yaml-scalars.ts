import type { Scalar } from './value.ts';

const NULL = /^(?:~|null|Null|NULL|)$/;
const TRUE = /^(?:yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(?:no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const INTEGER = /^[-+]?(?:0|[1-9][\d_]*|0_*[0-7][0-7_]*|0b_*[01][01_]*|0x_*[\da-fA-F][\da-fA-F_]*)$/;
const FLOAT = /^(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?$/;
const BASE_60 = /^[-+]?(?:[1-9][\d_]*(?::[0-5]?\d)+|\d[\d_]*(?::[0-5]?\d)+\.[\d_]*)$/;
const INFINITY = /^[-+]?\.(?:inf|Inf|INF)$/;
const NOT_A_NUMBER = /^\.(?:nan|NaN|NAN)$/;

/** Types an unquoted scalar as Ansible does, which is narrower than YAML 1.1: `y`, `1e3` and `08` stay text. */
export function typePlainScalar(text: string): Scalar {
  if (NULL.test(text)) return null;
  if (TRUE.test(text)) return true;
  if (FALSE.test(text)) return false;
  if (!/^[-+.\d]/.test(text)) return text;

  const sign = text.startsWith('-') ? -1 : 1;
  const digits = text.replace(/^[-+]|_/g, '');
  if (INTEGER.test(text)) return BigInt(sign) * BigInt(digits.replace(/^0(?=\d)/, '0o'));
  if (FLOAT.test(text)) return sign * Number(digits);
  if (BASE_60.test(text)) {
    const places = digits.split(':');
    if (text.includes('.')) return sign * places.reduce((sum, place) => sum * 60 + Number(place), 0);
    return BigInt(sign) * places.reduce((sum, place) => sum * 60n + BigInt(place), 0n);
  }
  if (INFINITY.test(text)) return sign * Number.POSITIVE_INFINITY;
  return NOT_A_NUMBER.test(text) ? Number.NaN : text;
}
