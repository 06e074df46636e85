import { posix } from 'node:path';
import { sh } from '../../connection/script.ts';
import type { Shell } from '../../connection/shell.ts';
import type { JsonObject } from '../../source/value.ts';
import { pythonRegExp, withDeadline } from '../../template/regex.ts';
import { expanded } from '../expand.ts';
import type { ShellModule } from '../module.ts';
import { codecFor } from './encodings.ts';
import { inodeFields } from './inode-fields.ts';
import type { Algorithm } from './state.ts';
import { type Criteria, inodeTest, nameTest } from './tree/criteria.ts';
import { type Entry, listNames, readNames, unpackNames } from './tree/listing.ts';

interface Args extends Criteria {
  paths: string[];
  recurse: boolean;
  depth?: number;
  follow: boolean;
  limit?: number;
  contains?: string;
  read_whole_file: boolean;
  encoding: string;
  get_checksum: boolean;
  checksum_algorithm: Algorithm;
}

/** What was found under one of the paths. */
interface Finding {
  files: JsonObject[];
  examined: number;
  skipped: [path: string, reason: string][];
}

async function walk(shell: Shell, path: string, { recurse, depth, follow }: Args) {
  const deepest = recurse ? depth : 1;
  const { stdout, stderr } = await shell.run({
    script: sh`p=${expanded(path)}; printf '%s\0' "$p"; [ -d "$p" ] || exit; cd -- "$p" && date +%s.%N && printf '\0' &&
LC_ALL=C find ${follow ? ['-L'] : []} . -mindepth 1 ${deepest ? ['-maxdepth', deepest] : []} -print0`,
  });
  const [folder = '', time] = stdout
    .subarray(0, stdout.indexOf(0, stdout.indexOf(0) + 1) + 1 || undefined)
    .toString()
    .split('\0');
  const names = time ? unpackNames(stdout).slice(2) : undefined;
  const refusals = Array.from(stderr.toString().matchAll(/^find: '?\.(.*?)'?: (.*)$/gm));
  const skipped = refusals.map(([, name, reason = '']): [string, string] => [folder + name, reason]);
  if (!names) skipped.push([folder, stderr.toString().trim() || `'${folder}' is not a directory`]);
  // BusyBox's date may lack %N, and parseFloat then stops at the point.
  return { folder, now: Number.parseFloat(time ?? ''), names: names ?? [], skipped };
}

async function containing(shell: Shell, folder: string, files: [string, Entry][], args: Args) {
  const { contains, read_whole_file, encoding } = args;
  if (!contains || args.file_type !== 'file') return files;
  const pattern = pythonRegExp(contains, read_whole_file ? '' : 'y');
  const codec = await codecFor(encoding);
  const kept = new Set<string>();
  for await (const [name, bytes] of readNames(shell, folder, files)) {
    const text = codec.decode(bytes).replace(/\r\n?/g, '\n');
    const parts = read_whole_file ? [text] : (text.match(/[^\n]*\n|[^\n]+/g) ?? []);
    if (withDeadline(pattern, text.length, () => parts.some((part) => part.search(pattern) >= 0))) kept.add(name);
  }
  return files.filter(([name]) => kept.has(name));
}

async function search(shell: Shell, path: string, args: Args): Promise<Finding> {
  const [hasName, fits] = [nameTest(args), inodeTest(args)];
  const { folder, now, names, skipped } = await walk(shell, path, args);
  const named = names.filter((name) => hasName(posix.basename(name))).sort();
  const entries = [...(await listNames(shell, folder, named, {}))].filter(([, { inode }]) => fits(inode, now));
  const matches = (await containing(shell, folder, entries, args)).slice(0, args.limit);
  const toHash = args.get_checksum ? matches.map(([name]) => name) : [];
  const hashed = await listNames(shell, folder, toHash, { hash: args.checksum_algorithm });
  const files = matches.map(([name, { inode }]) => {
    const fields = inodeFields(posix.join(folder, name), inode);
    fields.pw_name ??= '';
    fields.gr_name ??= '';
    if (args.get_checksum) fields.checksum = hashed.get(name)?.digest;
    return fields;
  });
  return { files, examined: names.length, skipped };
}

export const find: ShellModule<Args, Finding[]> = {
  probe: (args, { shell }) => Promise.all(args.paths.map((path) => search(shell, path, args))),

  decide({ limit }, findings) {
    const files = findings.flatMap(({ files }) => files).slice(0, limit);
    const skipped = findings.flatMap(({ skipped }) => skipped);
    const complete = skipped.length > 0 ? 'Not all paths examined, check warnings for details' : 'All paths examined';
    const result = {
      files,
      matched: files.length,
      examined: findings.reduce((sum, { examined }) => sum + examined, 0),
      skipped_paths: Object.fromEntries(skipped),
      msg: files.length === limit ? 'Limit of matches reached' : complete,
    };
    const warnings = skipped.map(([path, reason]) => `find skipped ${path}: ${reason}.`);
    return { steps: [], result, ...(warnings.length > 0 && { warnings }) };
  },
};
