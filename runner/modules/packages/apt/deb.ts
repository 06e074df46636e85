import { lines, type Script, sh } from '../../../connection/script.ts';
import { expanded } from '../../expand.ts';
import { giveUp } from '../../steps.ts';
import { downloadScript, isUrl, shown } from '../download.ts';
import type { Operation } from '../operation.ts';
import { type AptGetOptions, aptGet } from './apt-get.ts';

/** Succeeds if the package in the file `$f` is installed, in that version. */
const IS_INSTALLED = sh`{ w=$(dpkg-deb -W --showformat '\${Package}:\${Architecture} \${Version}' -- "$f") &&
[ "$(dpkg-query -W -f '\${db:Status-Status} \${Version}' -- "\${w% *}")" = "installed \${w#* }" ]; } 2>/dev/null`;

/** Prints those of the files that are installed. */
export function debQuery(sources: string[]): Script | false {
  const paths = sources.filter((source) => !isUrl(source));
  const each = paths.map((path) => sh`f=${expanded(path)}; ! ${IS_INSTALLED} || printf '%s\n' ${path}`);
  return paths.length > 0 && lines(each);
}

/** apt takes a file only by a path that ends in .deb, so each gets such a name. */
export function installDebs(sources: string[], options: AptGetOptions): Operation {
  const stage = (source: string, index: number) =>
    lines([
      sh`f="$d"/${index}.deb`,
      isUrl(source)
        ? sh`${downloadScript(source)} >"$f" || exit`
        : sh`[ -f ${expanded(source)} ] || ${giveUp(`No such file: ${source}`)}; ln -s "$(readlink -f -- ${expanded(source)})" "$f"`,
      sh`${IS_INSTALLED} || set -- "$@" "$f"`,
    ]);
  const before = lines([
    sh`d=$(mktemp -d) || exit; trap 'rm -rf "$d"' EXIT; trap 'exit 1' HUP INT TERM PIPE; set --`,
    ...sources.map(stage),
    sh`[ $# != 0 ] || exit 0`,
  ]);
  return aptGet(`install ${sources.map(shown).join(', ')}`, sh`install "$@"`, options, before);
}
