import { gunzipSync } from 'node:zlib';
import { lines, sh } from '../../../connection/script.ts';
import type { Shell } from '../../../connection/shell.ts';
import { expanded } from '../../expand.ts';
import type { Body } from './body.ts';
import { fetchScript, type RequestOptions } from './request.ts';
import { type Head, isRedirect, locationOf, parseHeads, valuesIn } from './response.ts';

export interface Manners extends RequestOptions {
  follow_redirects: string | boolean;
  decompress: boolean;
}

interface Call {
  url: URL;
  method: string;
  body: Body;
  options: Manners;
}

export interface Answer {
  /** After any redirects. */
  url: URL;
  /** Status -1 if no answer came; the reason then says why. */
  head: Head;
  content: Buffer;
  cookies: Map<string, string>;
}

const MOST_REDIRECTS = 10;
const LARGEST_BYTES = 64 * 2 ** 20;

function withoutHeaders(options: Manners, isDropped: (name: string) => boolean): Manners {
  const kept = Object.entries(options.headers ?? {}).filter(([name]) => !isDropped(name.toLowerCase()));
  return { ...options, headers: Object.fromEntries(kept) };
}

/** A header that the task gives wins. */
function withHeader(options: Manners, name: string, value: string | undefined): Manners {
  const isGiven = Object.keys(options.headers ?? {}).some((given) => given.toLowerCase() === name.toLowerCase());
  return value && !isGiven ? { ...options, headers: { ...options.headers, [name]: value } } : options;
}

function unzipped(head: Head, content: Buffer): Buffer {
  if (valuesIn(head, 'content-encoding')[0] !== 'gzip') return content;
  try {
    return gunzipSync(content, { maxOutputLength: LARGEST_BYTES });
  } catch {
    // The answer to HEAD names an encoding and has no body.
    return content;
  }
}

async function send(shell: Shell, { url, method, body, options }: Call): Promise<{ head: Head; content: Buffer }> {
  const hasBody = body.payload !== undefined || body.hostPath !== undefined;
  const isEmpty = !hasBody && /^(?:POST|PUT|PATCH)$/.test(method);
  const complete = withHeader(
    withHeader(options, 'Content-Type', body.type),
    'Content-Length',
    isEmpty ? '0' : undefined,
  );
  const script = lines([
    !!body.hostPath && sh`exec <${expanded(body.hostPath)}`,
    sh`b=$(mktemp) || exit; trap 'rm -f -- "$b"' EXIT; trap 'exit 1' HUP INT TERM PIPE`,
    sh`${fetchScript(url, complete, { output: sh`"$b"`, method, hasBody })}; s=$?`,
    sh`printf '\0'; ${method === 'HEAD' ? sh`:` : sh`cat "$b"`}; exit $s`,
  ]);
  const { status, stdout, stderr } = await shell.run({ script, stdin: body.payload });
  const border = stdout.indexOf(0);
  const head = parseHeads(stdout.subarray(0, border).toString()).at(-1);
  const content = stdout.subarray(border + 1);
  // wget exits non-zero for every status that is not a success.
  const isAnswered = status === 0 || (stderr.includes('wget failed') && (head?.status ?? 0) >= 300);
  if (!isAnswered)
    return { head: { status: -1, reason: stderr.toString().trim(), headers: [] }, content: Buffer.alloc(0) };
  const answer = head ?? { status: 200, reason: 'OK', headers: [] };
  return { head: answer, content: options.decompress ? unzipped(answer, content) : content };
}

function mayFollow({ method, options }: Call, { status }: Head): boolean {
  const policy = String(options.follow_redirects).toLowerCase();
  const isSafe = method === 'GET' || method === 'HEAD';
  if (policy === 'urllib2') return isSafe || (method === 'POST' && status <= 303);
  return policy === 'safe' ? isSafe : ['all', 'yes', 'true'].includes(policy);
}

function redirected(call: Call, { status }: Head, url: URL): Call {
  const unredirected = call.options.unredirected_headers?.map((name) => name.toLowerCase()) ?? [];
  let options = withoutHeaders(call.options, (name) => unredirected.includes(name));
  // Credentials are for the server that the task names, which may move them to HTTPS.
  const isUpgrade = url.host === call.url.host && url.protocol === 'https:';
  if (url.origin !== call.url.origin && !isUpgrade) {
    const { url_username: _, url_password: __, ...anonymous } = options;
    options = withoutHeaders(anonymous, (name) => name === 'authorization' || name === 'cookie');
  } else Object.assign(url, { username: call.url.username, password: call.url.password });
  if (status > 303) return { ...call, url, options };
  const method = call.method === 'HEAD' || (status === 301 && call.method !== 'POST') ? call.method : 'GET';
  return { url, method, body: {}, options: withoutHeaders(options, (name) => /^content-(?:type|length)$/.test(name)) };
}

export const cookieText = (cookies: Map<string, string>) => Array.from(cookies, (pair) => pair.join('=')).join('; ');

/** Makes a request from the host, and follows the redirects that the options allow. */
export async function converse(shell: Shell, first: Call): Promise<Answer> {
  const jars = new Map<string, Map<string, string>>();
  for (let [call, count] = [first, 0]; ; count++) {
    const jar = jars.get(call.url.host) ?? new Map<string, string>();
    jars.set(call.url.host, jar);
    const { head, content } = await send(shell, {
      ...call,
      options: withHeader(call.options, 'Cookie', cookieText(jar)),
    });
    for (const cookie of valuesIn(head, 'set-cookie')) {
      const [, name, value = ''] = /^([^=;]+)=([^;]*)/.exec(cookie) ?? [];
      if (name) jar.set(name.trim(), value.trim());
    }
    const next = isRedirect(head) && mayFollow(call, head) ? locationOf(head, call.url) : undefined;
    if (!next || !/^https?:$/.test(next.protocol) || count === MOST_REDIRECTS) {
      return { url: call.url, head, content, cookies: new Map([...jars.values()].flatMap((each) => [...each])) };
    }
    call = redirected(call, head, next);
  }
}
