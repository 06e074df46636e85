import { InputError } from '../../../source/errors.ts';
import { joinLines, splitLines } from '../../files/text.ts';

/** A line of authorized_keys. */
export interface Key {
  options: string[];
  type: string;
  blob: string;
  comment: string;
}

export interface KeyEdit {
  state: 'present' | 'absent';
  exclusive: boolean;
  key_options?: string;
  comment?: string;
}

const KEY_LINE =
  /^(?:((?:"(?:\\.|[^"\\])*"|[^\s"])+)\s+)??((?:ssh|ecdsa|rsa|sk|webauthn)-[\w@.-]+)\s+([A-Za-z\d+/=]+)(?:\s+(.*))?$/;

const optionsIn = (text = '') => text.match(/(?:"(?:\\.|[^"\\])*"|[^,"])+/g)?.map((option) => option.trim()) ?? [];

function parseKey(line: string): Key | undefined {
  const text = line.trim();
  const [, options, type, blob, comment = ''] = (!text.startsWith('#') && KEY_LINE.exec(text)) || [];
  return type && blob ? { options: optionsIn(options), type, blob, comment } : undefined;
}

/** As Ansible writes it, with a space at the end if there is no comment. */
const format = ({ options, type, blob, comment }: Key) =>
  `${options.length > 0 ? `${options.join(',')} ` : ''}${type} ${blob} ${comment}`;

const meaningOf = (key: Key) => format({ ...key, options: key.options.toSorted() });

/** By their blobs, with the task's options and comment. */
export function wantedKeys(text: string, { key_options, comment }: KeyEdit): Map<string, Key> {
  const keys = new Map<string, Key>();
  for (const [index, line] of splitLines(text).entries()) {
    if (/^\s*(?:#|$)/.test(line.text)) continue;
    const key = parseKey(line.text);
    // The line is not repeated: it may be part of a private key.
    if (!key)
      throw new InputError(`Line ${index + 1} of key is not a public SSH key.`, {
        remedy: 'Give the text of the .pub file.',
      });
    const options = key_options === undefined ? key.options : optionsIn(key_options);
    keys.set(key.blob, { ...key, options, comment: comment?.trim() || key.comment });
  }
  return keys;
}

/** A key whose options or comment change moves to the end. */
export function editKeys(text: string, wanted: ReadonlyMap<string, Key>, { state, exclusive }: KeyEdit): string {
  const missing = new Map(state === 'present' ? wanted : []);
  const blobs = [...wanted.keys()];
  const kept = splitLines(text).filter((line) => {
    // In a loop over many keys, parsing every line for every key would be most of the work.
    const key = blobs.some((blob) => line.text.includes(blob)) ? parseKey(line.text) : undefined;
    const twin = key && wanted.get(key.blob);
    if (!twin) return state === 'absent' || !exclusive;
    if (state === 'absent' || meaningOf(key) !== meaningOf(twin)) return false;
    missing.delete(key.blob);
    return true;
  });
  return joinLines([...kept, ...Array.from(missing.values(), (key) => ({ text: format(key) }))], text);
}
