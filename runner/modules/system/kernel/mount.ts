import { heading, section } from '../../../cluster/remote/sections.ts';
import { lines, type Script, sh } from '../../../connection/script.ts';
import { type EditedFile, editSteps, probeEdit } from '../../files/edit.ts';
import type { Decision, ShellModule, ShellStep } from '../../module.ts';
import { change, flags, given, inspect, linesOf, settingsDiff } from '../programs.ts';
import { type Entry, unescaped, withEntry, withoutEntry } from './fstab.ts';

interface Args {
  path: string;
  state: 'present' | 'absent' | 'absent_from_fstab' | 'mounted' | 'unmounted' | 'remounted' | 'ephemeral';
  src?: string;
  fstype?: string;
  opts?: string;
  opts_no_log: boolean;
  dump: string;
  passno: string;
  fstab: string;
  boot: boolean;
  backup: boolean;
}

interface State {
  fstab: EditedFile;
  /** What is mounted on the path, if anything is. */
  source: string | undefined;
  isSameSource: boolean;
  check: boolean;
}

function entryOf({ path, src = '', fstype = '', opts, boot, dump, passno }: Args): Entry {
  const options = opts || 'defaults';
  const staysOff = !boot && !options.split(',').includes('noauto');
  return { src, name: path, fstype, opts: staysOff ? `${options},noauto` : options, dump, passno };
}

const mountDiff = (path: string, mounted: boolean) => settingsDiff(path, { mounted: !mounted }, { mounted });

function mountScript(args: Args, more = ''): Script {
  const { src, name, fstype, opts } = entryOf(args);
  return sh`mount -t ${fstype} -o ${more + opts} ${src} ${name}`;
}

/** Folders that were made for a mount that then fails are taken away again. */
function mountStep(args: Args): ShellStep {
  const { path } = args;
  const script = lines([
    sh`set --; folder=${path}; until [ -e "$folder" ]; do set -- "$@" "$folder"; folder=$(dirname -- "$folder"); done`,
    sh`mkdir -p -- ${path} || exit`,
    sh`${mountScript(args)} || { status=$?; [ $# = 0 ] || rmdir -- "$@"; exit $status; }`,
  ]);
  return change(`mount ${path}`, script, mountDiff(path, true));
}

const byTable = ({ fstab }: Args) => sh`mount ${flags({ '-T': fstab !== '/etc/fstab' && fstab })}`;

/** Some options, as those of NFS, only change with a new mount. If that fails, the old entry is mounted again. */
function remountScript(args: Args): Script {
  const { path, state, opts } = args;
  if (state === 'remounted') return sh`${byTable(args)} -o ${opts ? `remount,${opts}` : 'remount'} ${path}`;
  const remount = mountScript(args, 'remount,');
  if (state === 'ephemeral') return remount;
  return sh`${remount} || { umount ${path} && { ${mountScript(args)} || { ${byTable(args)} ${path}; exit 1; }; }; }`;
}

function newTable(args: Args, text: string): string {
  if (args.state === 'present' || args.state === 'mounted') return withEntry(text, entryOf(args));
  return args.state.startsWith('absent') ? withoutEntry(text, args.path, args.src) : text;
}

/** The table is written last, so that it never holds an entry that could not be mounted. */
function decideSteps(args: Args, { fstab, source, isSameSource }: State): Decision {
  const { path, state, backup, opts_no_log } = args;
  const text = newTable(args, fstab.text);
  const edits = text === fstab.text ? [] : editSteps(fstab, text, { backup, parents: {} });
  const written = edits.map((step) => (opts_no_log ? { ...step, diff: undefined } : step));
  const isMounted = source !== undefined;
  const unmount = isMounted && change(`unmount ${path}`, sh`umount ${path}`, mountDiff(path, false));
  const remount = change(`remount ${path}`, remountScript(args));
  switch (state) {
    case 'mounted':
      return { steps: given([isMounted ? edits.length > 0 && remount : mountStep(args), ...written]) };
    case 'ephemeral':
      if (isMounted && !isSameSource) return { steps: [], failure: `${source} is mounted on ${path} already.` };
      return { steps: [isMounted ? remount : mountStep(args)] };
    case 'remounted':
      return { steps: [isMounted || args.opts ? remount : change(`mount ${path}`, sh`${byTable(args)} ${path}`)] };
    case 'unmounted':
      return { steps: given([unmount]) };
    case 'absent': {
      const removal = path.startsWith('/') && change(`remove ${path}`, sh`[ ! -d ${path} ] || rmdir ${path}`);
      return { steps: edits.length > 0 ? given([unmount, ...written, removal]) : [] };
    }
    default:
      return { steps: written };
  }
}

export const mount: ShellModule<Args, State> = {
  async probe({ path, src, opts, opts_no_log, fstab }, { shell, check, keepSecret }) {
    if (opts && opts_no_log) keepSecret(opts);
    const [file, sections] = await Promise.all([
      probeEdit(shell, fstab),
      inspect(shell, [
        section('path', sh`readlink -f -- ${path}`),
        section('mounts', sh`cat /proc/self/mounts || exit`),
        !!src && sh`[ ! ${src} -ef ${path} ] || ${heading('bound')}`,
      ]),
    ]);
    const place = sections.get('path')?.slice(0, -1) || path;
    const mounts = linesOf(sections.get('mounts')).map((line) => line.split(' ').map(unescaped));
    const source = mounts.findLast(([, target]) => target === place)?.[0];
    return { fstab: file, source, isSameSource: source === src || sections.has('bound'), check };
  },

  decide(args, state) {
    const decision = decideSteps(args, state);
    const { fstab, src, fstype } = args;
    const { name, opts, dump, passno } = entryOf(args);
    const isBackedUp =
      args.backup && !state.check && state.fstab.inode && decision.steps.some((step) => step.staleStatus);
    const backup_file = isBackedUp ? state.fstab.path + state.fstab.backupSuffix : '';
    const boot = args.boot ? 'yes' : 'no';
    return { ...decision, result: { name, src, fstype, opts, dump, passno, fstab, boot, backup_file } };
  },
};
