import { lines, type Script, sh } from '../../../connection/script.ts';
import { giveUp } from '../../steps.ts';
import { DPKG, type Package } from '../installed.ts';
import type { Printed } from '../manager.ts';
import { byName, fits, isPattern, notAName } from '../names.ts';
import { NO_REGEX } from './apt-get.ts';

/** An item of `name`: `nginx`, `libc6:i386`, `php*`, `nginx=1.26*`, `nginx>=1.26` or `nginx/trixie-backports`. */
export interface Wish {
  text: string;
  name: string;
  arch: string | undefined;
  version: string | undefined;
  atLeast: string | undefined;
}

/** What `apt-cache policy` says of a name. */
interface Offer {
  name: string;
  installed: string | undefined;
  candidate: string | undefined;
}

// apt removes a package whose name ends in a dash.
const WISH = /^([\w*][\w+.*?-]*(?<!-))(?::(\w[\w-]*))?(?:=([^\s=]+)|>=([^\s=]+)|\/[\w.-]+)?$/;

export function parseWish(text: string): Wish {
  const [, name, arch, version, atLeast] = WISH.exec(text) ?? [];
  if (!name) throw notAName(text);
  return { text, name, arch, version, atLeast };
}

const qualified = ({ name, arch }: Wish) => (arch ? `${name}:${arch}` : name);

function policy(wishes: Wish[], release?: string): Script {
  return sh`apt-cache ${NO_REGEX} ${release ? ['-o', `APT::Default-Release=${release}`] : []} policy -- ${wishes.map(qualified)}`;
}

/** The index is opened only for the newest version, a pattern, or a name that is not installed. */
export function wishQueries(wishes: Wish[], state: string, release: string | undefined) {
  if (wishes.length === 0) return {};
  const installed = sh`q=$(${DPKG.list} -- ${wishes.map(qualified)}) || q="$q
not-installed"; printf '%s\n' "$q"`;
  if (state === 'absent') return { installed };
  const ifMissing = (script: Script) => sh`case $q in *not-installed*) ${script};; esac`;
  const needsIndex = state === 'latest' || wishes.some(({ name }) => isPattern(name));
  const isRecent = (wish: Wish, least: string) =>
    sh`! dpkg --compare-versions "$(dpkg-query -W -f '\${Version}' -- ${qualified(wish)})" ge ${least} || printf '%s\n' ${wish.text}`;
  const marks = wishes.flatMap(({ name }) => ['-e', `Package: ${name}`]);
  return {
    installed,
    offers: needsIndex ? policy(wishes, release) : ifMissing(policy(wishes, release)),
    provided: ifMissing(sh`dpkg-query -W -f '\${db:Status-Status}, \${Provides}\n' | grep '^installed, .'`),
    recent: lines([sh`:`, ...wishes.map((wish) => wish.atLeast !== undefined && isRecent(wish, wish.atLeast))]),
    automatic: sh`f=/var/lib/apt/extended_states; [ ! -w $f ] || grep -A2 -xF ${marks} $f`,
  };
}

function parseOffers(printed = ''): Offer[] {
  const version = (text?: string) => (text === '(none)' ? undefined : text);
  return Array.from(
    printed.matchAll(/^([^\s:]+)\S*:\n +Installed: (\S+)\n +Candidate: (\S+)/gm),
    ([, name = '', installed, candidate]) => ({ name, installed: version(installed), candidate: version(candidate) }),
  );
}

/** Answers questions about wishes from what `wishQueries` printed. */
export function readWishes(printed: Printed) {
  const packages = byName(DPKG.parse(printed.installed ?? ''));
  const offers = byName(parseOffers(printed.offers));
  const provided = new Set(printed.provided?.match(/(?<=, )[^\s,]+/g));
  const recent = new Set(printed.recent?.split('\n'));
  const onHost = ({ name, arch, version }: Wish): Package[] =>
    packages(name).filter(
      (each) => (!arch || each.arch === arch || each.arch === 'all') && (!version || fits(version, each.version)),
    );
  const real = ({ name }: Wish) => offers(name).filter(({ candidate }) => candidate);
  return {
    onHost,
    isMet(wish: Wish): boolean {
      if (isPattern(wish.name)) return real(wish).length > 0 && real(wish).every(({ installed }) => installed);
      if (wish.atLeast && !recent.has(wish.text)) return false;
      const isVirtual = !wish.version && real(wish).length === 0 && provided.has(wish.name);
      return isVirtual || onHost(wish).some(({ partly }) => !partly);
    },
    isOutdated: (wish: Wish) => real(wish).some(({ installed, candidate }) => installed !== candidate),
    /** Those that were installed only because another package needed them. */
    automatic: Array.from(printed.automatic?.match(/(?<=^Package: )\S+(?=\n.*\nAuto-Installed: 1)/gm) ?? []),
  };
}

/** apt-get has no `>=`: it is given the bare name, once the version on offer is known to do. */
export function installWords(wishes: Wish[], release: string | undefined): { words: string[]; before: Script } {
  const isOffered = (wish: Wish, least: string) =>
    sh`v=$(LC_ALL=C ${policy([wish], release)} | sed -n 's/^ *Candidate: \([0-9].*\)/\1/p')
dpkg --compare-versions "$v" ge ${least} || ${giveUp(`${wish.name} has no installation candidate of version ${least} or later.`)}`;
  return {
    words: wishes.map((wish) => (wish.atLeast ? qualified(wish) : wish.text)),
    before: lines(wishes.map((wish) => wish.atLeast !== undefined && isOffered(wish, wish.atLeast))),
  };
}
