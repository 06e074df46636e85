import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sh } from '../../connection/script.ts';
import { kindOf, namesIn } from '../../playbook/search.ts';
import { InputError } from '../../source/errors.ts';
import { decodeEscapes } from '../../source/key-value.ts';
import { isVault } from '../../source/vault/cipher.ts';
import { openVault } from '../../source/vault/keyring.ts';
import { pythonRegExp } from '../../template/regex.ts';
import type { ActingModule, TaskContext } from '../module.ts';
import { blocked } from '../steps.ts';
import { secretContent, textContent } from './content.ts';
import { applyStep, type FileStep } from './outcome.ts';
import { type Delivery, delivery, type PutArgs, put } from './put.ts';
import { survey } from './state.ts';
import { describeNames, parseListing, readNames } from './tree/listing.ts';
import { probeFile } from './write.ts';

interface Args extends PutArgs {
  src: string;
  remote_src: boolean;
  delimiter?: string;
  regexp?: string;
  ignore_hidden: boolean;
  decrypt: boolean;
}

interface Fragments {
  parts: Buffer[];
  isSecret?: boolean;
}

const NEWLINE = Buffer.from('\n');

function chooser({ regexp = '', ignore_hidden }: Args): (name: string) => boolean {
  const pattern = pythonRegExp(regexp);
  return (name) => pattern.test(name) && !(ignore_hidden && name.startsWith('.'));
}

function localFragments(args: Args, task: TaskContext): Fragments {
  const folder = task.findFile('files', args.src);
  if (kindOf(folder) !== 'folder') throw new InputError(`${folder} is not a folder.`, { position: task.position });
  const files = namesIn(folder)
    .filter(chooser(args))
    .map((name) => join(folder, name));
  const found = files.filter((path) => kindOf(path) === 'file').map((path) => ({ path, bytes: readFileSync(path) }));
  const isSealed = ({ bytes }: { bytes: Buffer }) => args.decrypt && isVault(bytes);
  const parts = found.map((file) => (isSealed(file) ? openVault(file.bytes, file.path) : file.bytes));
  return { parts, isSecret: found.some(isSealed) };
}

async function hostFragments(args: Args, { shell }: TaskContext): Promise<Fragments | undefined> {
  const list = sh`[ ! -d "$p" ] || { cd -- "$p" && ls >/dev/null && find . -maxdepth 1 -print0 | ${describeNames({ follow: true })}; }`;
  const { states, tail } = await survey(shell, [{ path: args.src, follow: true }], list);
  if (states[0].inode?.kind !== 'directory') return undefined;
  const isChosen = chooser(args);
  const files = [...parseListing(tail)].filter(([name, { inode }]) => inode.kind === 'file' && isChosen(name.slice(1)));
  const parts: Buffer[] = [];
  files.sort(([a], [b]) => (a < b ? -1 : 1));
  for await (const [, bytes] of readNames(shell, states[0].path, files)) parts.push(bytes);
  return { parts };
}

function joined(parts: Buffer[], delimiter = ''): Buffer {
  const whole = (bytes: Buffer) => (bytes.at(-1) === NEWLINE[0] ? [bytes] : [bytes, NEWLINE]);
  const between = delimiter ? whole(Buffer.from(decodeEscapes(delimiter))) : [];
  return Buffer.concat(
    parts.flatMap((part, index) => (index < parts.length - 1 ? [...whole(part), ...between] : [part])),
  );
}

export const assemble: ActingModule<Args, Delivery | undefined, FileStep> = {
  async probe(args, task) {
    const [fragments, target] = await Promise.all([
      args.remote_src ? hostFragments(args, task) : localFragments(args, task),
      probeFile(task.shell, args.dest, { diff: task.diff, labels: args }),
    ]);
    if (!fragments) return undefined;
    return delivery(
      (fragments.isSecret ? secretContent : textContent)(joined(fragments.parts, args.delimiter)),
      target,
    );
  },

  decide(args, state) {
    const { src, dest } = args;
    if (!state) return { steps: [blocked(`write ${dest}`, `${src} is not a folder on the host.`)] };
    const decision = put(args, state);
    return { ...decision, result: { ...decision.result, src, msg: 'OK' } };
  },

  apply: applyStep,
};
