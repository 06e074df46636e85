import { lines, type Script, sh } from '../../../connection/script.ts';
import { DPKG } from '../installed.ts';
import { flags } from '../names.ts';
import { type Changes, type Operation, outputOf } from '../operation.ts';

export interface RefreshOptions {
  update_cache_retries: number;
  update_cache_retry_max_delay: number;
  lock_timeout?: number;
}

export interface AptGetOptions extends RefreshOptions {
  dpkg_options: string;
  default_release?: string;
  install_recommends?: boolean;
  force: boolean;
  purge: boolean;
  autoremove: boolean;
  fail_on_autoremove: boolean;
  allow_unauthenticated: boolean;
  allow_downgrade: boolean;
  allow_change_held_packages: boolean;
  policy_rc_d?: number;
}

/** Without it, apt takes a name that it does not know for a regular expression. */
export const NO_REGEX = sh`-o APT::Cmd::Pattern-Only=true`;

export const APT_GET = sh`DEBIAN_FRONTEND=noninteractive DEBIAN_PRIORITY=critical APT_LISTCHANGES_FRONTEND=none LC_ALL=C.UTF-8 LANGUAGE= apt-get -q -y -o DPkg::Lock::Timeout=0`;

/** Sets `$i` to what has the time of the last refresh. */
export const INDEX_STAMP = sh`i=/var/lib/apt/periodic/update-success-stamp; [ -e $i ] || i=/var/lib/apt/lists`;

/** Prints the stamp's time before and after. */
export function refresh(options: RefreshOptions): Operation {
  const script = lines([
    sh`${INDEX_STAMP}; stat -c '%Y %y' $i`,
    sh`${APT_GET} -o APT::Update::Error-Mode=any update >/dev/null || exit`,
    // An update that finds nothing new may leave the stamp alone, and cache_valid_time would never be met again.
    sh`stat -c '%Y %y' $i; touch $i`,
  ]);
  const tries = { count: options.update_cache_retries, pauseSeconds: options.update_cache_retry_max_delay };
  return { summary: 'refresh the package index', script, tries, lockSeconds: options.lock_timeout };
}

function optionWords(options: AptGetOptions): string[] {
  const { force, install_recommends, default_release } = options;
  const forDpkg = options.dpkg_options.split(',').filter((option) => option.trim());
  return [
    ...forDpkg.flatMap((option) => ['-o', `Dpkg::Options::=--${option.trim()}`]),
    ...(default_release ? ['-t', default_release] : []),
    ...(install_recommends === undefined ? [] : ['-o', `APT::Install-Recommends=${install_recommends}`]),
    ...flags({
      '--allow-unauthenticated': force || options.allow_unauthenticated,
      '--allow-downgrades': force || options.allow_downgrade,
      '--allow-change-held-packages': force || options.allow_change_held_packages,
      '--allow-remove-essential': force,
      '--auto-remove': options.autoremove,
      '--no-remove': options.fail_on_autoremove,
    }),
  ];
}

/** The host's own policy is put back however the script ends, or else by the next run. */
function withPolicy(status: number | undefined): Script | false {
  return (
    status !== undefined &&
    sh`p=/usr/sbin/policy-rc.d
if { [ -e $p ] || [ -L $p ]; } && ! grep -qs 'Baton removes this' $p; then mv $p $p.baton || exit; fi
trap 'rm -rf $p \${d:+"$d"}; mv $p.baton $p 2>/dev/null' EXIT; trap 'exit 1' HUP INT TERM PIPE
printf '#!/bin/sh\n# Baton removes this when apt is done.\nexit %s\n' ${status} >$p && chmod 755 $p || exit`
  );
}

function parseSimulation(printed: string): Changes {
  const changes: Changes = { removed: [], added: [] };
  const found = printed.matchAll(/^(Inst|Conf|Remv|Purg) (\S+)(?: \[(\S+)\])?(?: \((\S+))?/gm);
  const seen = new Set<string>();
  for (const [, verb, name = '', before, after] of found) {
    if (seen.has(name)) continue;
    seen.add(name);
    if (before || verb === 'Purg') changes.removed.push({ name, version: before ?? '(config-files)' });
    if (after) changes.added.push({ name, version: after });
  }
  return changes;
}

/** `before` runs first, in a rehearsal too. It may leave a folder to be removed in `$d`. */
export function aptGet(summary: string, words: Script, options: AptGetOptions, before?: Script): Operation {
  const command = sh`${APT_GET} ${NO_REGEX} ${optionWords(options)}`;
  return {
    summary,
    script: lines([sh`d=`, before, withPolicy(options.policy_rc_d), sh`${command} ${words}`]),
    rehearsal: { script: lines([before, sh`${command} -s -o Dir::Log::Planner= ${words}`]), parse: parseSimulation },
    database: DPKG,
    lockSeconds: options.lock_timeout,
    report: (reply) => ({ result: outputOf(reply) }),
  };
}
