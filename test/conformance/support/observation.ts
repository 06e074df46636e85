// What a run left on a host. The host's own tar takes the picture, so neither runner has a say in it.
import { isUtf8 } from 'node:buffer';
import { quote } from 'shlex';
import { Parser } from 'tar';
import type { LabHost } from '../../lab/support/hosts.ts';
import { digest } from '../../lab/support/prepare.ts';
import { masksOf, replaceAll } from './answers.ts';

const STORE = '/.lab/cases';
const LONGEST_TEXT = 4000;

/** A script whose argument is `setup` or the name of the run that has just ended. */
function scriptOf({ id, setup = '', observe, cleanup = '', watch = [], runs }) {
  const out = `${STORE}/out/${id}.$1`;
  const must = (script) => (script ? `sh -ec ${quote(script)} >${out}.log 2>&1 || mv ${out}.log ${out}.broke` : ':');
  return `umask 022; export LC_ALL=C; exec </dev/null
    if [ "$1" = setup ]; then cd /; rm -rf /case; mkdir /case; cd /case; ${must(setup)}; exit 0; fi
    cd /; tar -cf ${out}.tar case ${watch.map((path) => `.${path}`).join(' ')} 2>/dev/null
    cd /case 2>/dev/null
    ${observe ? `sh -c ${quote(observe)} >${out}.observed 2>&1` : ''}
    [ "$1" != ${runs.at(-1)} ] || ${must(cleanup)}`;
}

export const observerCall = (each, moment: string) => `sh ${STORE}/${each.id} ${moment}`;

export async function installObservers(host: LabHost, cases) {
  const writes = cases.map((each) => `printf %s ${quote(scriptOf(each))} >${STORE}/${each.id}\n`);
  await host.sh(`rm -rf ${STORE}; mkdir -p ${STORE}/out; sh -e`, { stdin: writes.join('') });
}

function unpack(archive: Buffer) {
  const entries = new Map();
  const onReadEntry = (entry) => {
    const chunks = [];
    entries.set(entry.path.replace(/^\.\/|\/$/g, ''), { entry, chunks });
    entry.on('data', (chunk) => chunks.push(chunk));
  };
  return new Promise<Map<string, { entry; chunks: Buffer[] }>>((done, fail) => {
    new Parser({ onReadEntry })
      .on('error', fail)
      .on('end', () => done(entries))
      .end(archive);
  });
}

/** Each file as one line. Content that is long or is not text stands as its digest. */
async function describeFiles(archive: Buffer, replacements) {
  const entries = await unpack(archive);
  const originalOf = ({ entry }) => (entry.type === 'Link' ? entry.linkpath.replace(/^\.\//, '') : undefined);
  const linked = new Set([...entries.values()].map(originalOf));
  const describe = (path: string) => {
    const original = originalOf(entries.get(path)) ?? path;
    const { entry, chunks } = entries.get(original);
    const head = `${(entry.mode & 0o7777).toString(8)} ${entry.uid}:${entry.gid}`;
    if (entry.type === 'SymbolicLink') return `link ${head} ${entry.linkpath}`;
    if (entry.type !== 'File') return `${entry.type.toLowerCase()} ${head}`;
    const bytes = Buffer.concat(chunks);
    const text = isUtf8(bytes) ? replaceAll(bytes.toString(), replacements) : undefined;
    const content = text?.length <= LONGEST_TEXT ? text : `<digest ${digest(text ?? bytes.toString('hex'))}>`;
    return `${linked.has(original) ? 'hardlink' : 'file'} ${head} ${content}`;
  };
  const files = [...entries.keys()].sort().map((path) => [`/${path}`, describe(path)]);
  return Object.fromEntries(files.filter((file) => file.join(' ') !== '/case directory 755 0:0'));
}

/** Fetches all that the observers have seen, and returns a reader for one case and run. */
export async function collectObservations(host: LabHost, replacements) {
  const stored = await unpack(Buffer.from(await host.sh(`tar -cf - -C ${STORE}/out . | base64`), 'base64'));
  const read = (name: string) => stored.has(name) && Buffer.concat(stored.get(name).chunks);
  return async (each, run: string) => {
    const broke = read(`${each.id}.setup.broke`) || read(`${each.id}.${run}.broke`);
    if (broke) throw new Error(`The case's setup or cleanup failed:\n${broke}`);
    const archive = read(`${each.id}.${run}.tar`);
    if (!archive) return undefined;
    const files = await describeFiles(archive, [...replacements, ...masksOf(each)]);
    return { files, ...(each.observe && { observed: String(read(`${each.id}.${run}.observed`)) }) };
  };
}
