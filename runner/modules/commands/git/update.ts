import { lines, type Script, sh } from '../../../connection/script.ts';
import { InputError } from '../../../source/errors.ts';
import { expanded } from '../../expand.ts';
import { giveUp } from '../../steps.ts';
import { type Access, addressOf, type Checkout, type Target } from './repository.ts';

/* The parts of the script that brings a checkout to a version. All but `clone` run inside it. */

export interface Update extends Access {
  force: boolean;
  depth?: number;
  refspec?: string;
  reference?: string;
  single_branch: boolean;
  separate_git_dir?: string;
  recursive: boolean;
  verify_commit: boolean;
  gpg_allowlist: string[];
  archive?: string;
  archive_prefix?: string;
}

/** A revision may lie at any depth, unless a refspec leads to it. */
function depthFor({ depth, refspec }: Update, { kind }: Target): string[] {
  return depth && (kind !== 'revision' || refspec) ? ['--depth', String(depth)] : [];
}

export function clone(args: Update, target: Target, path: string): Script {
  const { repo, remote, bare, single_branch, reference, separate_git_dir } = args;
  const depth = depthFor(args, target);
  const isNarrow = (depth.length > 0 || single_branch) && target.kind !== 'revision';
  const options = [
    ...(bare ? ['--bare'] : ['--origin', remote]),
    ...depth,
    ...(single_branch ? ['--single-branch'] : []),
    ...(isNarrow ? ['--branch', target.name] : []),
  ];
  return sh`g clone -q ${options} ${reference ? sh`--reference ${expanded(reference)}` : []} ${
    separate_git_dir ? sh`--separate-git-dir ${expanded(separate_git_dir)}` : []
  } -- ${addressOf(repo)} ${path} || exit`;
}

/** Ansible would drop them. */
export function keepLocalCommits({ force, bare }: Update, { kind, name }: Target): Script | false {
  const refusal = giveUp(
    `The branch ${name} has commits that were never pushed. Push them, or set force: true to drop them.`,
  );
  const own = sh`g rev-list -1 ${`refs/heads/${name}`} --not --remotes --tags -- 2>/dev/null`;
  return kind === 'branch' && !force && !bare && sh`[ -z "$(${own})" ] || ${refusal}`;
}

export function fetchTarget(args: Update, target: Target, checkout: Checkout | undefined): Script {
  const { repo, remote, bare, refspec, force, single_branch } = args;
  const { kind, name } = target;
  const depth = depthFor(args, target);
  const branches = (pattern: string) =>
    `+refs/heads/${pattern}:refs/${bare ? 'heads' : `remotes/${remote}`}/${pattern}`;
  const isNarrow = depth.length > 0 || (single_branch && kind !== 'revision');
  const refs = [
    ...(refspec ? [refspec] : []),
    ...(kind === 'tag' ? [`+refs/tags/${name}:refs/tags/${name}`] : []),
    ...(isNarrow ? (kind === 'branch' ? [branches(name)] : []) : [branches('*')]),
  ];
  const options = [...depth, ...(isNarrow ? [] : ['--tags']), ...(force || bare ? ['--force'] : [])];
  const deepen = kind === 'revision' && depth.length === 0;
  return lines([
    // Also if it differs only by the credentials that another tool left in it.
    checkout && sh`g config ${`remote.${remote}.url`} ${addressOf(repo)} || exit`,
    sh`u=`,
    deepen && sh`[ "$(g rev-parse --is-shallow-repository)" != true ] || u=--unshallow`,
    sh`g fetch -q $u ${options} -- ${bare ? addressOf(repo) : remote} ${refs} || exit`,
  ]);
}

function verification({ gpg_allowlist }: Update, { kind, name }: Target): Script {
  const allowed = gpg_allowlist.flatMap((fingerprint) => ['-e', `VALIDSIG .*${fingerprint.replaceAll(' ', '')}$`]);
  return lines([
    kind === 'tag' ? sh`s=$(g verify-tag --raw -- ${name} 2>&1)` : sh`s=$(g verify-commit --raw "$c" 2>&1)`,
    sh`[ $? = 0 ] || ${giveUp(`${name} has no valid signature.`)}`,
    allowed.length > 0 &&
      sh`printf '%s\n' "$s" | grep -qi ${allowed} || ${giveUp(`${name} is signed with a key that is not in gpg_allowlist.`)}`,
  ]);
}

export function switchTo(args: Update, target: Target): Script {
  const { remote, force, recursive, track_submodules, verify_commit } = args;
  const { kind, name } = target;
  const ref = { branch: `refs/remotes/${remote}/${name}`, tag: `refs/tags/${name}`, revision: name }[kind];
  const forced = force ? ['--force'] : [];
  const resolve = (revision: string) => sh`c=$(g rev-parse -q --verify ${`${revision}^{commit}`})`;
  return lines([
    sh`${resolve(ref)} || ${resolve(`refs/remotes/${remote}/${name}`)} || ${giveUp(`The repository has no branch, tag or commit ${name}.`)}`,
    verify_commit && verification(args, target),
    sh`g checkout -q ${forced} ${kind === 'branch' ? ['-B', name] : ['--detach']} "$c" -- || exit`,
    kind === 'branch' &&
      sh`g config ${`branch.${name}.remote`} ${remote} && g config ${`branch.${name}.merge`} ${`refs/heads/${name}`} || exit`,
    recursive &&
      sh`[ ! -f .gitmodules ] || { g submodule -q sync --recursive &&
g submodule -q update --init --recursive ${forced} ${track_submodules ? ['--remote'] : []}; } || exit`,
  ]);
}

/** Prints "archived" if the archive has changed. Its path is in `$a`. */
export function writeArchive({ archive = '', archive_prefix }: Update): Script {
  const format = /\.(zip|tar|tar\.gz|tgz)$/.exec(archive)?.[1];
  if (!format) throw new InputError('The name of the archive must end in .zip, .tar, .tar.gz or .tgz.');
  return sh`mkdir -p -- "\${a%/*}/" && t=$(mktemp -- "$a.XXXXXX") || exit; trap 'rm -f -- "$t"' EXIT
g archive --format ${format} ${archive_prefix ? ['--prefix', archive_prefix] : []} HEAD >"$t" || exit
[ -f "$a" ] && [ "$(sha256sum <"$t")" = "$(sha256sum <"$a")" ] || { chmod =rw "$t" && mv -f -- "$t" "$a" && echo archived; } || exit`;
}
