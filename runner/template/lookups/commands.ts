import {
  type Context,
  define,
  float,
  mapping,
  nullable,
  on,
  optional,
  rest,
  string,
  type Table,
  text,
} from '../builtins/define.ts';
import { outputOf, playbookFolder } from '../controller.ts';
import { choose, fail } from '../errors.ts';
import { splitLines, toText } from '../python/text.ts';
import { entries } from '../python/values.ts';

function shell(label: string, command: string, context: Context): string {
  return outputOf(`command of the ${label} lookup`, ['/bin/sh', '-c', command], { cwd: playbookFolder(context) });
}

const FOLLOWS = { urllib2: true, all: true, safe: true, yes: true, none: false, no: false };

/** Evaluation is synchronous, so curl does the request. It takes its settings on stdin, where no one else sees them. */
const url = define(
  {
    terms: rest,
    split_lines: on,
    validate_certs: on,
    use_proxy: on,
    use_netrc: on,
    username: nullable(text),
    password: nullable(text),
    force_basic_auth: optional(on, false),
    headers: optional(mapping, new Map()),
    force: optional(on, false),
    timeout: optional(float, 10),
    http_agent: optional(string, 'ansible-httpget'),
    follow_redirects: optional(string, 'urllib2'),
    ca_path: nullable(string),
    unix_socket: nullable(string),
  },
  (args) =>
    args.terms.flatMap((term) => {
      const headers = entries(args.headers).map(([name, value]) => `${toText(name)}: ${toText(value)}`);
      const settings: [string, string | boolean | undefined][] = [
        ['url', string.read(term)],
        ['proto', '=http,https,ftp,file'],
        ['connect-timeout', String(args.timeout)],
        ['speed-time', String(Math.ceil(args.timeout))],
        ['user-agent', args.http_agent],
        ['location', choose('follow_redirects', args.follow_redirects, FOLLOWS)],
        ['insecure', !args.validate_certs],
        ['noproxy', !args.use_proxy && '*'],
        ['netrc-optional', args.use_netrc],
        ['user', args.username && `${args.username}:${args.password ?? ''}`],
        ['anyauth', Boolean(args.username) && !args.force_basic_auth],
        ['cacert', args.ca_path],
        ['unix-socket', args.unix_socket],
        ...headers
          .concat(args.force ? 'Cache-Control: no-cache' : [])
          .map((line): [string, string] => ['header', line]),
      ];
      const input = settings
        .map(([name, value]) => (value === true ? `${name}\n` : value ? `${name} ${quoted(value)}\n` : ''))
        .join('');
      const body = outputOf(
        'url lookup',
        ['curl', '--disable', '--silent', '--show-error', '--fail', '--globoff', '--config', '-'],
        { input },
      );
      return args.split_lines ? splitLines(body) : [body];
    }),
);

function quoted(value: string): string {
  if (/\p{Cc}/u.test(value)) fail('The settings of the url lookup cannot hold control characters.');
  return `"${value.replace(/["\\]/g, '\\$&')}"`;
}

export const commandLookups: Table = {
  pipe: define({ terms: rest }, ({ terms }, context) =>
    terms.map((term) => shell('pipe', toText(term), context).trimEnd()),
  ),
  lines: define({ terms: rest }, ({ terms }, context) =>
    terms.flatMap((term) => splitLines(shell('lines', toText(term), context))),
  ),
  url,
};
