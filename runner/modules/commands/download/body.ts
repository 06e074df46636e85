import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { randomToken } from '../../../connection/protocol.ts';
import type { Payload } from '../../../connection/shell.ts';
import { InputError } from '../../../source/errors.ts';
import { exactOption } from '../../../source/schema.ts';
import { fromJson, type Json, type JsonObject, type Value } from '../../../source/value.ts';
import { toText } from '../../../template/index.ts';
import { encode } from '../../../template/python/bytes.ts';
import { writeJson } from '../../../template/python/json.ts';
import type { TaskContext } from '../../module.ts';

export interface BodyArgs {
  method: string;
  body?: Json;
  body_format: 'raw' | 'json' | 'form-urlencoded' | 'form-multipart';
  src?: string;
  remote_src: boolean;
}

export interface Body {
  payload?: Payload;
  /** Instead of a payload. */
  hostPath?: string;
  /** The Content-Type, unless the task gives one. */
  type?: string;
}

const textOf = (json: Json | undefined) => toText(fromJson(json ?? null));
const isMapping = (json: Json | undefined): json is JsonObject =>
  typeof json === 'object' && !!json && !Array.isArray(json);

function urlEncoded(body: Value): string {
  const pairs = body instanceof Map ? [...body] : body;
  if (!Array.isArray(pairs) || !pairs.every((pair) => Array.isArray(pair) && pair.length === 2)) {
    throw new InputError('A form must be a mapping, or a list of pairs of a name and a value.');
  }
  const form = new URLSearchParams();
  for (const [name, values] of pairs as [Value, Value][]) {
    for (const value of [values].flat()) if (value !== null) form.append(toText(name), toText(value));
  }
  return form.toString();
}

function partOf(name: string, field: Json | undefined, task: TaskContext): Buffer[] {
  const { content, filename, mime_type } = isMapping(field) ? field : ({ content: field } as JsonObject);
  if (content === undefined && !filename) throw new InputError(`The form's field ${name} needs content or filename.`);
  const quoted = (text: string) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const file = filename ? `; filename=${quoted(basename(textOf(filename)))}` : '';
  const type = textOf(mime_type ?? (isMapping(field) ? 'application/octet-stream' : 'text/plain'));
  return [
    Buffer.from(`Content-Disposition: form-data; name=${quoted(name)}${file}\r\nContent-Type: ${type}\r\n\r\n`),
    content === undefined ? readFileSync(task.findFile('files', textOf(filename))) : Buffer.from(textOf(content)),
  ];
}

function multipart(body: Json | undefined, task: TaskContext): Body {
  if (!isMapping(body)) throw new InputError('With form-multipart, body must be a mapping.');
  const boundary = randomToken();
  const parts = Object.entries(body).flatMap(([name, field]) => [
    Buffer.from(`--${boundary}\r\n`),
    ...partOf(name, field, task),
    Buffer.from('\r\n'),
  ]);
  const payload = Buffer.concat([...parts, Buffer.from(`--${boundary}--\r\n`)]);
  return { payload, type: `multipart/form-data; boundary=${boundary}` };
}

export function bodyOf(args: BodyArgs, task: TaskContext): Body {
  const { method, body, body_format, src, remote_src } = args;
  if (src && body !== undefined) throw new InputError('Give either body or src, not both.');
  if (body_format === 'form-multipart') {
    if (remote_src) throw new InputError('The files of a multipart form cannot come from the host.');
    return multipart(body, task);
  }
  const types = {
    raw: {},
    json: { type: 'application/json' },
    'form-urlencoded': { type: 'application/x-www-form-urlencoded' },
  };
  const typed = types[body_format];
  if (src)
    return { ...typed, ...(remote_src ? { hostPath: src } : { payload: { file: task.findFile('files', src) } }) };
  // Ansible writes a missing body as JSON too.
  if (body === undefined)
    return body_format === 'json' && !/^(?:GET|HEAD)$/i.test(method) ? { ...typed, payload: 'null' } : typed;
  if (typeof body === 'string') return { ...typed, payload: encode(body) };
  const exact = exactOption(args, 'body') ?? null;
  if (body_format === 'form-urlencoded') return { ...typed, payload: urlEncoded(exact) };
  if (body_format === 'raw' && typeof body === 'object') {
    throw new InputError('A body that is a list or mapping needs a body_format, such as json.');
  }
  return { ...typed, payload: writeJson(exact, { asciiOnly: true }) };
}
