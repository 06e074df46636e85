import { lines, type Script, sh } from '../../../connection/script.ts';
import { InputError } from '../../../source/errors.ts';
import { giveUp } from '../../steps.ts';

export interface RequestOptions {
  /** Seconds without progress. */
  timeout: number;
  validate_certs: boolean;
  use_proxy: boolean;
  force_basic_auth: boolean;
  headers?: Record<string, string | number>;
  http_agent?: string;
  url_username?: string;
  url_password?: string;
  client_cert?: string;
  client_key?: string;
}

/** An option's name for curl, its name for wget, and its value if it is set. */
type Setting = [curl: string, wget: string, value: string | undefined];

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

function settingsOf(options: RequestOptions): Setting[] {
  const settings: Setting[] = [
    ...Object.entries(options.headers ?? {}).map(([name, value]): Setting => ['header', 'header', `${name}: ${value}`]),
    ['user-agent', 'user_agent', options.http_agent],
    ['cert', 'certificate', options.client_cert],
    ['key', 'private_key', options.client_key],
  ];
  if ([...settings.flat(), options.url_username, options.url_password].some((text) => /[\r\n]/.test(text ?? ''))) {
    throw new InputError('A header, user name or password cannot hold a line break.', {
      remedy: 'Pass it through trim.',
    });
  }
  return settings.filter(([, , value]) => value);
}

function curl(url: URL, options: RequestOptions): Script {
  const { timeout, url_username, url_password = '' } = options;
  const config = [
    ['url', url.href],
    ...settingsOf(options).map(([name, , value]) => [name, value]),
    ...(url_username ? [['user', `${url_username}:${url_password}`]] : []),
  ].map(([name, value]) => `${name} = "${value?.replace(/["\\]/g, '\\$&')}"`);
  const flags = [
    ...(options.validate_certs ? [] : ['--insecure']),
    ...(options.use_proxy ? [] : ['--noproxy', '*']),
    ...(url_username && !options.force_basic_auth ? ['--anyauth'] : []),
  ];
  const deadlines = sh`--connect-timeout ${timeout} --speed-limit 1 --speed-time ${timeout}`;
  // printf is part of the shell, so the URL and the credentials are in no argument list.
  return sh`printf '%s\n' ${config} | curl -q -fsSL --globoff ${deadlines} ${flags} --config -`;
}

function wget(url: URL, options: RequestOptions): Script {
  const { url_username, url_password = '' } = options;
  const config = [
    ...settingsOf(options).map(([, name, value]) => `${name} = ${value}`),
    ...(url_username ? [`user = ${url_username}`, `password = ${url_password}`] : []),
    ...(options.force_basic_auth ? ['auth_no_challenge = on'] : []),
  ];
  const flags = [
    ...(options.validate_certs ? [] : ['--no-check-certificate']),
    ...(options.use_proxy ? [] : ['-Y', 'off']),
  ];
  // Unless it is quiet, wget repeats the URL in its messages.
  const command = sh`wget -q -t 1 -T ${options.timeout} ${flags} -O -`;
  const report = sh`{ echo "wget failed with exit code $?. With curl installed, this message says why." >&2; exit 1; }`;
  if (config.length === 0 && url.href === publicUrl(url)) return sh`${command} ${url.href} || ${report}`;
  return lines([
    sh`wget --version >/dev/null 2>&1 ||`,
    giveUp("BusyBox's wget would show the credentials, headers or query in its arguments. Install curl."),
    // wget cannot read its settings from a pipe. The file has no name by the time that it holds them.
    sh`c=$(mktemp) && exec 3>"$c" && rm -- "$c" && printf '%s\n' ${config} >&3 || exit`,
    sh`printf '%s\n' ${url.href} | ${command} --config=/dev/fd/3 -i - || ${report}`,
  ]);
}

/** One command that prints what is at a URL, or fails. */
export function fetchScript(url: URL, options: RequestOptions): Script {
  return sh`(if command -v curl >/dev/null; then ${curl(url, options)}
elif command -v wget >/dev/null; then ${wget(url, options)}
else ${giveUp('The host has neither curl nor wget. Install curl.')}; fi)`;
}
