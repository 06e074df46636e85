import { type Script, sh } from '../../../connection/script.ts';
import { isUrl } from '../download.ts';
import { type Package, RPM, RPM_FORMAT } from '../installed.ts';
import type { Printed } from '../manager.ts';
import { byName, fits, isPattern } from '../names.ts';
import { compareVersion } from './versions.ts';

/** `name >= 1.2`, with or without the spaces. */
const RELATION = /^([^\s<>=]+)\s*([<>]=?|=)\s*(\S+)$/;

export function isFile(text: string): boolean {
  return text.endsWith('.rpm') || isUrl(text);
}

export function edition({ epoch, version, release }: Package): string {
  return `${epoch ? `${epoch}:` : ''}${version}-${release}`;
}

/** `a-1.2-3.noarch` may be a name, or a name with a version, a release or an architecture. */
function readings(text: string): { name: string; version?: string }[] {
  const [, related] = RELATION.exec(text) ?? [];
  if (related) return [{ name: related }];
  const splits = Array.from(text.matchAll(/-(?=\d)/g), ({ index }) => ({
    name: text.slice(0, index),
    version: text.slice(index + 1),
  }));
  return [{ name: text }, { name: text.replace(/\.\w+$/, '') }, ...splits.slice(-2)];
}

function spellings({ name, epoch, version, release, arch }: Package): string[] {
  const versions = [version, `${epoch ?? 0}:${version}`].flatMap((each) => [`-${each}`, `-${each}-${release}`]);
  return ['', ...versions].flatMap((suffix) => [name + suffix, `${name}${suffix}.${arch}`]);
}

/** rpm alone answers these, without the index. Groups and URLs are left to the manager. */
export function wishQueries(names: string[], root: string): Record<string, Script | false> {
  const rpm = root === '/' ? sh`rpm` : sh`rpm --root ${root}`;
  const named = names.filter((text) => !isFile(text) && !text.startsWith('@'));
  const files = names.filter((text) => isFile(text) && !isUrl(text));
  const stems = [...new Set(named.flatMap(readings).map(({ name }) => name))];
  const [patterns, plain] = [stems.filter(isPattern), stems.filter((name) => !isPattern(name))];
  return {
    installed: plain.length > 0 && sh`q=$(${rpm} -q ${RPM_FORMAT} -- ${plain}); printf '%s\n' "$q"`,
    matching: patterns.length > 0 && sh`${rpm} -qa ${RPM_FORMAT} -- ${patterns}`,
    provided:
      plain.length > 0 &&
      sh`for n in ${named}; do case $q in *"package $n is not"*)
! ${rpm} -q --quiet --whatprovides -- "$n" || printf '%s\n' "$n";; esac; done`,
    files:
      files.length > 0 &&
      sh`for f in ${files}; do n=$(rpm -qp --nosignature --qf '%{NAME}' -- "$f") || continue
printf '%s\t' "$f"; rpm -qp --nosignature --qf '%{NAME}\t%{EPOCHNUM}:%{VERSION}-%{RELEASE}\n' -- "$f"; ${rpm} -q ${RPM_FORMAT} -- "$n"; done`,
  };
}

/** Answers questions about names from what `wishQueries` printed. */
export function readWishes(printed: Printed) {
  const inFiles = (printed.files ?? '').split('\n').map((line) => line.split('\t'));
  const listed = [
    printed.installed,
    printed.matching,
    ...inFiles.filter((row) => row.length > 3).map((row) => row.join('\t')),
  ];
  const packages = byName(RPM.parse(listed.join('\n')));
  const provided = new Set(printed.provided?.split('\n'));
  /** A file stands for the package in it. */
  const spell = (text: string) =>
    inFiles
      .find((row) => row.length === 3 && row[0] === text)
      ?.slice(1)
      .join('-') ?? text;

  function onHost(given: string): Package[] {
    const text = spell(given);
    const found = readings(text).flatMap(({ name }) => packages(name));
    const [, , operator, version = ''] = RELATION.exec(text) ?? [];
    return found.filter((each) =>
      operator
        ? operator.includes('<=>'.charAt(Math.sign(compareVersion(each, version)) + 1))
        : spellings(each).some((spelling) => fits(text, spelling)),
    );
  }

  return {
    onHost,
    isInstalled: (text: string) => onHost(text).length > 0 || provided.has(text),
    /** A version is named, and the host has a later one. */
    isOvertaken: (text: string) =>
      readings(spell(text)).some(({ name, version }) =>
        packages(name).some((each) => version && compareVersion(each, version.replace(`.${each.arch}`, '')) > 0),
      ),
  };
}
