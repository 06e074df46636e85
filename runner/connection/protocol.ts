/**
 * The shell text of a session. `sh` reads requests as its own script, so a request costs one fork for its subshell
 * and one for each output that is not empty; everything else here is a builtin. It answers in frames (frames.ts):
 *
 *   "ready PID FOLDER"              once; the body is whatever rc files printed
 *   "send", then "stored"           around a streamed payload
 *   "stdout", then "exit STATUS"    a reply; the bodies are its two outputs
 *   "unwritable"                    the temporary folder cannot be written, and the shell exits
 */
import { randomBytes } from 'node:crypto';
import { lines, Script, sh } from './script.ts';

export const OUTPUT_LIMIT_BYTES = 64 * 2 ** 20;

/** One `rm` clears up after this many requests. */
const SWEEP_EVERY = 256;

export function randomToken(): string {
  return randomBytes(12).toString('hex');
}

/**
 * Each request has files of its own, so a child left in the background cannot write into a later reply. They are
 * read through descriptors opened beforehand, so a request may empty /tmp. A full disk would cut output short in
 * silence, hence the trial write. No `||` may follow the subshell: that would switch off a script's `set -e`.
 */
export function prelude(token: string): Script {
  return sh`
_baton_dir=\${TMPDIR:-/tmp}/.baton-${randomToken()}
_baton_say() { printf '\000%s\n' ${token}"$1" || exit 1; }
_baton_fail() { _baton_say unwritable; exit 1; }
_baton_home() { [ -O "$_baton_dir" ] && [ ! -h "$_baton_dir" ] || mkdir -m 700 "$_baton_dir" || _baton_fail; }
_baton_put() { _baton_home; printf -- "$2" >"$_baton_dir/$1.in" || _baton_fail; }
_baton_take() { _baton_home; _baton_say send; head -c "$2" >"$_baton_dir/$1.in" || _baton_fail; _baton_say stored; }
_baton_show() { if [ -s "$1" ] || [ ! -e "$1" ]; then head -c ${OUTPUT_LIMIT_BYTES + 1} || exit 1; fi; }
_baton_run() {
  _baton_home
  set -- "$_baton_dir/$1" "$2" /dev/null
  [ ! -e "$1.in" ] || set -- "$1" "$2" "$1.in"
  exec 3>>"$1.out" 4>>"$1.err" 5<"$1.out" 6<"$1.err"
  (eval "set --; $2") <"$3" >&3 2>&4 3>&- 4>&- 5<&- 6<&-
  set -- "$1" $? "$3"
  _baton_show "$1.out" <&5; _baton_say stdout; _baton_show "$1.err" <&6
  echo >&3 && echo >&4 || _baton_fail
  _baton_say "exit $2"
  [ ! -e "$1.out" ] || true >"$1.out" 2>"$1.err" >"$3"
}
_baton_home
trap 'rm -rf "$_baton_dir"' EXIT
trap 'exit 1' HUP INT PIPE TERM
_baton_say "ready $$ $_baton_dir"`;
}

/** A format that makes `printf` write these bytes. It is plain ASCII, so no locale can misread it. */
export function printfFormat(bytes: Buffer): string {
  return bytes
    .toString('latin1')
    .replace(/[^\n -~]|[%\\']/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
}

/** The braces make a request that a lost link cut short a syntax error, so no part of it runs. */
export function runRequest(id: number, script: Script, stdin: Buffer | undefined): Script {
  return lines([
    new Script('{'),
    stdin && sh`_baton_put ${id} ${printfFormat(stdin)}`,
    sh`_baton_run ${id} ${script.text}`,
    id % SWEEP_EVERY === 0 && sh`rm -f "$_baton_dir"/*`,
    new Script('}'),
  ]);
}

/** Shells and `head` read ahead, so nothing else may be sent from here until the shell says "stored". */
export function takePayload(id: number, size: number): Script {
  return sh`{ _baton_take ${id} ${size}; }`;
}

export interface RemoteShell {
  pid: string;
  folder: string;
}

/**
 * Run from a second shell, ends the processes of one request. Children that earlier requests left in the background
 * have another parent by now, and are spared. So is a later request, which has files by the time it has processes.
 */
export function stopRequest({ pid, folder }: RemoteShell, id: number, shellToo: boolean): Script {
  return sh`
${shellToo ? sh`kill ${pid}` : sh``}
family=' '
grew=yes
while [ "$grew" ]; do
  grew=
  for stat in /proc/[0-9]*/stat; do
    read -r line <"$stat" || continue
    set -- "\${line%% *}" \${line##*) }
    case $family in *" $1 "*) continue ;; esac
    case " "${pid}$family in *" $3 "*) family="$family$1 " grew=yes ;; esac
  done
done
${shellToo ? sh`` : sh`for later in ${folder}/*.out; do later=\${later##*/}; [ "\${later%.out}" -gt ${id} ] && exit; done`}
kill $family
sleep 0.1
for process in $family; do kill -0 "$process" && sleep 1 && kill -9 $family && break; done`;
}
