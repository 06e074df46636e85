import { unescape as decodePercents } from 'node:querystring';
import { lines, type Script, sh } from '../../../connection/script.ts';
import { splitWords } from '../../../connection/words.ts';
import { expanded } from '../../expand.ts';

/* How git is started, and what it tells of a checkout and its origin. */

export interface Access {
  repo: string;
  remote: string;
  version: string;
  executable: string;
  bare: boolean;
  key_file?: string;
  ssh_opts?: string;
  accept_hostkey: boolean;
  accept_newhostkey: boolean;
  track_submodules: boolean;
}

const SHORTEST_TOKEN = 20;
const STALLED_SECONDS = 120;
const HELPER = `!f() { [ "$1" != get ] || printf 'username=%s\\npassword=%s\\n' "$BATON_GIT_USER" "$BATON_GIT_PASSWORD"; }; f`;

/** git hands a URL to its helpers as an argument, so the credentials are taken out of it. */
export function splitLogin(repo: string): {
  address: string;
  login?: { origin: string; user: string; password: string };
} {
  const [, scheme = '', userinfo, server = '', path = ''] = /^(https?:\/\/)(?:([^/]*)@)?([^/]*)(.*)$/s.exec(repo) ?? [];
  // A name alone is no secret, unless it is as long as a token.
  if (userinfo === undefined || (!userinfo.includes(':') && userinfo.length < SHORTEST_TOKEN)) return { address: repo };
  const [user = '', ...rest] = userinfo.split(':').map((part) => decodePercents(part));
  return { address: scheme + server + path, login: { origin: scheme + server, user, password: rest.join(':') } };
}

/** A path is made a URL, as in Ansible, since git ignores a depth for a path. */
export function addressOf(repo: string): Script {
  const { address } = splitLogin(repo);
  return /^[/~]/.test(address) ? sh`file://"$(printf %s ${expanded(address)})"` : sh`${address}`;
}

/** Defines `g`, which is git that asks no questions and waits for no stalled server. */
export function defineGit(access: Access): Script {
  const { executable, key_file, ssh_opts = '', accept_hostkey, accept_newhostkey } = access;
  const { login } = splitLogin(access.repo);
  const options = [
    ...splitWords(ssh_opts),
    ...(accept_hostkey || accept_newhostkey
      ? ['-o', `StrictHostKeyChecking=${accept_hostkey ? 'no' : 'accept-new'}`]
      : []),
  ];
  const ssh = sh`${options} ${key_file ? sh`-i ${expanded(key_file)} -o IdentitiesOnly=yes` : []} -o BatchMode=yes`;
  const helper = login ? ['-c', 'credential.helper=', '-c', `credential.${login.origin}.helper=${HELPER}`] : [];
  return lines([
    sh`export LC_ALL=C GIT_TERMINAL_PROMPT=0 GIT_OPTIONAL_LOCKS=0`,
    sh`export GIT_HTTP_LOW_SPEED_LIMIT=\${GIT_HTTP_LOW_SPEED_LIMIT:-1} GIT_HTTP_LOW_SPEED_TIME=\${GIT_HTTP_LOW_SPEED_TIME:-${STALLED_SECONDS}}`,
    (options.length > 0 || !!key_file) &&
      sh`export GIT_SSH_COMMAND="\${GIT_SSH_COMMAND:-\${GIT_SSH:-ssh}} "${ssh.text}`,
    login && sh`export BATON_GIT_USER=${login.user} BATON_GIT_PASSWORD=${login.password}`,
    sh`g() { ${splitWords(executable).map(expanded)} ${helper} "$@"; }`,
  ]);
}

export interface Checkout {
  /** Empty if it has no commit. */
  head: string;
  /** Empty if HEAD is detached. */
  branch: string;
  hasOtherUrl: boolean;
  isModified: boolean;
  areSubmodulesBehind: boolean;
}

/** For `survey`, with dest in `$p`. Prints nothing unless that is the top of a repository. */
export function readCheckout(access: Access): Script {
  const { bare, remote, repo, track_submodules } = access;
  const ignored = track_submodules ? ['--ignore-submodules=all'] : [];
  return lines([
    sh`[ -e "$p"/${bare ? 'config' : '.git'} ] || exit 0`,
    defineGit(access),
    sh`cd -- "$p" && g rev-parse --git-dir >/dev/null || exit`,
    sh`printf '%s\n' "$(g rev-parse -q --verify HEAD)" "$(g symbolic-ref -q HEAD)" "$(g config ${`remote.${remote}.url`})" ${addressOf(repo)}`,
    !bare && sh`g status --porcelain -uno ${ignored} || exit`,
    !bare && sh`printf '\0'; [ ! -f .gitmodules ] || g submodule status --recursive || :`,
  ]);
}

export function parseCheckout(printed: string): Checkout | undefined {
  if (!printed) return undefined;
  const [main = '', submodules = ''] = printed.split('\0');
  const [head = '', ref = '', url = '', wantedUrl = '', change] = main.split('\n');
  const plain = (address: string) => splitLogin(address).address.replace(/^file:\/\/|\/+$/g, '');
  return {
    head,
    branch: ref.replace('refs/heads/', ''),
    hasOtherUrl: plain(url) !== plain(wantedUrl),
    isModified: !!change,
    areSubmodulesBehind: /^[-+U]/m.test(submodules),
  };
}

/** What `version` names. A revision is anything else, which git resolves once it has fetched. */
export interface Target {
  kind: 'branch' | 'tag' | 'revision';
  name: string;
  /** Undefined for a revision that is no hash. */
  commit: string | undefined;
}

export const isHash = (version: string, shortest: number) => version.length >= shortest && /^[\da-f]+$/.test(version);

export function listRemote(access: Access): Script {
  const { repo, version } = access;
  const refs =
    version === 'HEAD' ? ['HEAD'] : [`refs/heads/${version}`, `refs/tags/${version}`, `refs/tags/${version}^{}`];
  return lines([defineGit(access), sh`g ls-remote --symref -- ${addressOf(repo)} ${refs}`]);
}

/** `printed` is the output of `listRemote`. */
export function parseTarget(printed: string, version: string): Target {
  const commits = new Map(Array.from(printed.matchAll(/^([\da-f]+)\t(.*)$/gm), ([, commit, ref]) => [ref, commit]));
  const usual = /^ref: refs\/heads\/(.*)\tHEAD$/m.exec(printed)?.[1];
  const head = commits.get('HEAD');
  if (head)
    return usual ? { kind: 'branch', name: usual, commit: head } : { kind: 'revision', name: head, commit: head };
  const branch = commits.get(`refs/heads/${version}`);
  if (branch) return { kind: 'branch', name: version, commit: branch };
  const tag = commits.get(`refs/tags/${version}^{}`) ?? commits.get(`refs/tags/${version}`);
  if (tag) return { kind: 'tag', name: version, commit: tag };
  return { kind: 'revision', name: version, commit: isHash(version, 4) ? version : undefined };
}
