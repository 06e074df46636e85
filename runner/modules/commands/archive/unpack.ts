import { type Script, sh } from '../../../connection/script.ts';
import { InputError } from '../../../source/errors.ts';

export interface Selection {
  include: string[];
  exclude: string[];
  extra_opts: string[];
  keep_newer: boolean;
}

/** With these, tar would write outside the folder of a trial. */
const ESCAPING = /^(?:-[a-zA-Z]*[PC]|-:$|-d|--abs|--dir|--to-command)/;

export function checkSelection({ include, exclude, extra_opts }: Selection): void {
  if (include.length > 0 && exclude.length > 0) throw new InputError('Give either include or exclude, not both.');
  const escaping = extra_opts.find((option) => ESCAPING.test(option));
  if (escaping)
    throw new InputError(`extra_opts cannot hold ${escaping}.`, { remedy: 'Let dest say where the files go.' });
}

/** Sets `$kind` to the program that unpacks it, and `$z` to the flag without which some BusyBox builds cannot. */
export function recognise(archive: Script): Script {
  return sh`kind=tar z=; case $(head -c 3 <${archive} | tr '\037\213\375\003' gzx3) in
PK3) kind=unzip;; gz*) z=-z;; BZh) z=-j;; x7z) z=-J;; esac 2>/dev/null
command -v $kind >/dev/null || { echo "The host needs $kind to unpack this archive." >&2; exit 1; }`;
}

function forTar(archive: Script, { include, exclude, extra_opts }: Selection): Script {
  return sh`${extra_opts} ${exclude.map((pattern) => `--exclude=${pattern}`)} -f ${archive} -- ${include}`;
}

/** After `unpack`, prints an empty name if a member was stripped to nothing. As in Ansible, that stands for dest. */
export function listStripped(archive: Script, selection: Selection): Script | false {
  const strips = selection.extra_opts.some((option) => option.startsWith('--strip'));
  return (
    strips && sh`[ $kind = unzip ] || tar -t $z ${forTar(archive, selection)} </dev/null | { grep -qx '/*' && echo; }`
  );
}

/** Unpacks into the present folder, and prints the members as tar or unzip names them. */
export function unpack(archive: Script, selection: Selection): Script {
  const { include, exclude, extra_opts, keep_newer } = selection;
  // A link to a folder, such as /bin, must not be replaced with a folder.
  const gnu = '--show-transformed-names --quoting-style=literal --keep-directory-symlink';
  return sh`if [ $kind = unzip ]; then
unzip -o ${keep_newer ? ['-u'] : []} ${extra_opts} ${archive} ${include} ${exclude.length > 0 ? ['-x', ...exclude] : []}
else case $(tar --version 2>&1) in *GNU*) z=${gnu};; esac
tar -xv $z ${forTar(archive, selection)}; fi </dev/null`;
}

/** The members that `unpack` printed. Of a zip file only the folders are needed, since every file is a member. */
export function membersIn(printed: string, isZip: boolean): string[] {
  if (isZip) return Array.from(printed.matchAll(/^ +creating: (.*\/) *$/gm), ([, name = '']) => name);
  return printed.split('\n').slice(0, -1);
}

/** GNU tar's own --keep-newer-files fails on a folder that exists, so the names in a file are taken from a trial. */
export function takeFrom(trial: Script, names: Script): Script {
  return sh`tar -C ${trial} --null --no-recursion -T ${names} -cf - | tar -xf - --keep-directory-symlink`;
}
