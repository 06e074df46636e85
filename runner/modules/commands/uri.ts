import { STATUS_CODES } from 'node:http';
import type { Json, JsonObject } from '../../source/value.ts';
import type { Attributes } from '../files/attributes.ts';
import { textContent } from '../files/content.ts';
import { applyAll } from '../files/outcome.ts';
import { probeFile, writeSteps } from '../files/write.ts';
import type { ActingModule, Outcome, Step, TaskContext } from '../module.ts';
import { type Conditions, reasonNotToRun } from './conditions.ts';
import { type BodyArgs, bodyOf } from './download/body.ts';
import { type Answer, converse, cookieText, type Manners } from './download/converse.ts';
import { keepCredentials, parseUrl, publicUrl } from './download/request.ts';
import { fileName, locationOf, valuesIn } from './download/response.ts';

interface Args extends Attributes, BodyArgs, Conditions, Manners {
  url: string;
  status_code: number[];
  return_content: boolean;
  dest?: string;
  force: boolean;
  unsafe_writes: boolean;
}

interface State {
  check: boolean;
  reason: string | undefined;
}

const withoutLogin = (url: URL) => Object.assign(new URL(url), { username: '', password: '' }).href;

function textOf({ head, content }: Answer): string {
  const charset = /charset="?([\w-]+)/i.exec(valuesIn(head, 'content-type')[0] ?? '')?.[1];
  try {
    return new TextDecoder(charset).decode(content);
  } catch {
    return content.toString();
  }
}

function jsonOf(answer: Answer): Json | undefined {
  const isJson = /^[\w.-]+\/(?:[\w.-]+\+)?(?:json|json-seq|javascript)\b/i.test(
    valuesIn(answer.head, 'content-type')[0] ?? '',
  );
  try {
    return isJson ? JSON.parse(textOf(answer)) : undefined;
  } catch {
    return undefined;
  }
}

/** The headers come first, so that a server cannot set the other fields. */
function fieldsOf(answer: Answer, asked: URL, args: Args): JsonObject {
  const { url, head, cookies } = answer;
  const headers = head.headers.map(([name]) => [name.replaceAll('-', '_'), valuesIn(head, name).join(', ')]);
  return {
    ...Object.fromEntries(headers.filter(([name]) => !/^(?:skipped|unreachable|results|ansible_.*)$/.test(name ?? ''))),
    url: url === asked && !url.username ? args.url : withoutLogin(url),
    redirected: url !== asked,
    status: head.status,
    location: locationOf(head, url)?.href,
    ...(head.status >= 200 &&
      head.status < 300 && { cookies: Object.fromEntries(cookies), cookies_string: cookieText(cookies) }),
    json: jsonOf(answer),
    content: args.return_content ? textOf(answer) : undefined,
  };
}

function messageOf({ head }: Answer): string {
  const { status } = head;
  const reason = head.reason || STATUS_CODES[status];
  if (status < 0) return `Request failed: ${reason}`;
  return status < 300
    ? `OK (${valuesIn(head, 'content-length')[0] ?? 'unknown'} bytes)`
    : `HTTP Error ${status}: ${reason}`;
}

async function save({ url, head, content }: Answer, dest: string, args: Args, task: TaskContext): Promise<Outcome> {
  const target = await probeFile(task.shell, dest, { diff: false, inside: fileName(url, [head]), labels: args });
  const saved = await applyAll(writeSteps(target, textContent(content), args), target, task);
  return { ...saved, result: { ...saved.result, path: target.path } };
}

export const uri: ActingModule<Args, State, Step & { args: Args }> = {
  async probe(args, task) {
    keepCredentials(parseUrl(args.url), args, task);
    return { check: task.check, reason: await reasonNotToRun(args, task.shell) };
  },

  decide(args, { check, reason }) {
    if (check) return { steps: [], skip: 'Check mode sends no request.' };
    if (reason) return { steps: [], result: { stdout: `skipped, since ${reason}` } };
    return { steps: [{ summary: `${args.method.toUpperCase()} ${publicUrl(parseUrl(args.url))}`, args }] };
  },

  async apply({ args }, task) {
    const { dest, status_code } = args;
    const started = Date.now();
    const url = parseUrl(args.url);
    const options = { ...args, headers: { ...(args.force && { 'Cache-Control': 'no-cache' }), ...args.headers } };
    const answer = await converse(task.shell, {
      url,
      method: args.method.toUpperCase(),
      body: bodyOf(args, task),
      options,
    });
    const { status } = answer.head;
    const result = {
      ...fieldsOf(answer, url, args),
      elapsed: Math.floor((Date.now() - started) / 1000),
      msg: messageOf(answer),
    };
    if (!status_code.includes(status)) {
      const msg = `Status code was ${status} and not [${status_code.join(', ')}]: ${result.msg}`;
      return { result: { ...result, msg }, failure: msg };
    }
    if (!dest || status < 0 || status === 304) return { unchanged: true, result };
    const saved = await save(answer, dest, args, task);
    return { ...saved, result: { ...result, ...saved.result } };
  },
};
