import { lines, type Script, sh } from '../../../connection/script.ts';
import { InputError } from '../../../source/errors.ts';
import { fromJson } from '../../../source/value.ts';
import { toText } from '../../../template/python/text.ts';
import type { TaskContext } from '../../module.ts';
import { giveUp } from '../../steps.ts';

export interface RequestOptions {
  /** Seconds without progress. */
  timeout: number;
  validate_certs: boolean;
  use_proxy: boolean;
  force_basic_auth: boolean;
  headers?: Record<string, string | number | boolean>;
  http_agent?: string;
  url_username?: string;
  url_password?: string;
  client_cert?: string;
  client_key?: string;
  ca_path?: string;
  ciphers?: string[];
  unix_socket?: string;
  use_netrc?: boolean;
  /** Headers that must not follow a redirect. */
  unredirected_headers?: string[];
}

/** A request whose response is judged by its head. */
interface Exchange {
  /** The word for the file that gets the body. */
  output: Script;
  /** Without it, this is a download: redirects are followed, and an error status is a failure. */
  method?: string | undefined;
  /** Whether the script's standard input is sent. */
  hasBody?: boolean | undefined;
}

/** An option's name for curl, its name for wget if that has it, and its value if it is set. */
type Setting = [curl: string, wget: string | undefined, value: string | undefined];

/** Where the script's own standard input can be read while the program's is taken by its settings. */
const BODY = '/dev/fd/4';

export function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^(?:https?|ftp|file):$/.test(url.protocol)) return url;
  // The text is not repeated: it may hold a password.
  throw new InputError('The URL is not valid.', { remedy: 'Start it with https://, http://, ftp:// or file://.' });
}

/** Without the parts that may hold credentials. */
export function publicUrl(url: URL): string {
  return `${url.protocol}//${url.host}${url.pathname}`;
}

function settingsOf(options: RequestOptions, { method, hasBody }: Partial<Exchange> = {}): Setting[] {
  const settings: Setting[] = [
    ...Object.entries(options.headers ?? {}).map(
      ([name, value]): Setting => ['header', 'header', `${name}: ${toText(fromJson(value))}`],
    ),
    ['user-agent', 'user_agent', options.http_agent],
    ['cert', 'certificate', options.client_cert],
    ['key', 'private_key', options.client_key],
    ['cacert', 'ca_certificate', options.ca_path],
    ['ciphers', undefined, options.ciphers?.join(':')],
    ['unix-socket', undefined, options.unix_socket],
    ['request', 'method', method === 'GET' && !hasBody ? undefined : method],
  ];
  if ([...settings.flat(), options.url_username, options.url_password].some((text) => /[\r\n]/.test(text ?? ''))) {
    throw new InputError('A header, user name or password cannot hold a line break.', {
      remedy: 'Pass it through trim.',
    });
  }
  return settings.filter(([, , value]) => value);
}

function curl(url: URL, options: RequestOptions, exchange?: Exchange): Script {
  const { timeout, url_username, url_password = '' } = options;
  const config = [
    ['url', url.href],
    ...settingsOf(options, exchange).map(([name, , value]) => [name, value]),
    ...(url_username ? [['user', `${url_username}:${url_password}`]] : []),
  ].map(([name, value]) => `${name} = "${value?.replace(/["\\]/g, '\\$&')}"`);
  const flags = [
    ...(options.validate_certs ? [] : ['--insecure']),
    ...(options.use_proxy ? [] : ['--noproxy', '*']),
    ...(url_username && !options.force_basic_auth ? ['--anyauth'] : []),
    ...(options.use_netrc && !url_username ? ['--netrc-optional'] : []),
    ...(exchange?.method ? [] : ['--fail', '--location']),
    ...(exchange?.method === 'HEAD' ? ['--head'] : []),
    ...(exchange?.hasBody ? ['--data-binary', `@${BODY}`] : []),
  ];
  const deadlines = sh`--connect-timeout ${timeout} --speed-limit 1 --speed-time ${timeout}`;
  const output = exchange ? [sh`--dump-header - --output ${exchange.output}`] : [];
  // printf is part of the shell, so the URL and the credentials are in no argument list.
  return sh`printf '%s\n' ${config} | curl -q -sS --globoff ${deadlines} ${flags} ${output} --config -`;
}

function wget(url: URL, options: RequestOptions, exchange?: Exchange): Script {
  const { url_username, url_password = '' } = options;
  const settings = settingsOf(options, exchange);
  const lacking =
    settings.find(([, name]) => !name)?.[0] ?? (options.unredirected_headers?.length && 'unredirected_headers');
  if (lacking) return giveUp(`wget cannot be given ${lacking}. Install curl.`);
  const config = [
    ...settings.map(([, name, value]) => `${name} = ${value}`),
    ...(url_username ? [`user = ${url_username}`, `password = ${url_password}`] : []),
    ...(options.force_basic_auth ? ['auth_no_challenge = on'] : []),
    ...(exchange?.hasBody ? [`body_file = ${BODY}`] : []),
  ];
  const flags = [
    ...(options.validate_certs ? [] : ['--no-check-certificate']),
    ...(options.use_proxy ? [] : ['-Y', 'off']),
  ];
  const forGnu = [
    ...(options.use_netrc === false ? ['--no-netrc'] : []),
    ...(exchange?.method ? ['--max-redirect=0', '--content-on-error'] : []),
  ];
  // Unless it is quiet, wget repeats the URL in its messages.
  const command = sh`wget -q -t 1 -T ${options.timeout} ${flags} ${exchange ? sh`-S -O ${exchange.output} 2>&1` : sh`-O -`}`;
  const report = sh`{ echo "wget failed with exit code $?. With curl installed, this message says why." >&2; exit 1; }`;
  const isPlain = config.length === 0 && url.href === publicUrl(url);
  return lines([
    sh`if wget --version >/dev/null 2>&1; then`,
    // wget cannot read its settings from a pipe. The file has no name by the time that it holds them.
    sh`c=$(mktemp) && exec 3>"$c" && rm -- "$c" && printf '%s\n' ${config} >&3 || exit`,
    sh`printf '%s\n' ${url.href} | ${command} ${forGnu} ${config.length > 0 ? ['--config=/dev/fd/3'] : []} -i - || ${report}`,
    sh`else`,
    isPlain
      ? sh`${command} ${url.href} || ${report}`
      : giveUp(
          "BusyBox's wget can only GET, and would show credentials, headers or a query in its arguments. Install curl.",
        ),
    sh`fi`,
  ]);
}

/** One command that prints what is at a URL, or fails. With `exchange`, it prints the heads of the responses instead. */
export function fetchScript(url: URL, options: RequestOptions, exchange?: Exchange): Script {
  return sh`(if command -v curl >/dev/null; then ${curl(url, options, exchange)}
elif command -v wget >/dev/null; then ${wget(url, options, exchange)}
else ${giveUp('The host has neither curl nor wget. Install curl.')}; fi) 4<&0`;
}

/** Masks the passwords of a request in all output. */
export function keepCredentials(url: URL, { url_username, url_password }: RequestOptions, task: TaskContext): void {
  for (const secret of [url_password, url.password]) if (secret) task.keepSecret(secret);
  if (url_password && !url_username) throw new InputError('url_password needs url_username.');
}
