import { wordsOf } from '../../../cluster/remote/sections.ts';
import { InputError } from '../../../source/errors.ts';
import { type EditedFile, editSteps, probeEdit } from '../../files/edit.ts';
import { joinLines, splitLines } from '../../files/text.ts';
import type { ShellModule } from '../../module.ts';

interface Args {
  domain: string;
  limit_type: string;
  limit_item: string;
  value: string;
  use_min: boolean;
  use_max: boolean;
  comment: string;
  dest: string;
  backup: boolean;
}

const isPriority = ({ limit_item }: Args) => limit_item === 'nice' || limit_item === 'priority';

function amountOf(args: Args, value: string): number {
  return !isPriority(args) && /^(?:unlimited|infinity|-1)$/.test(value) ? Number.POSITIVE_INFINITY : Number(value);
}

function mistakeIn(args: Args): string | undefined {
  const { limit_item, value } = args;
  const amount = amountOf(args, value);
  if (args.use_min && args.use_max) return 'Give either use_min or use_max, not both.';
  if (isPriority(args)) return amount >= -20 && amount <= 19 ? undefined : `${limit_item} goes from -20 to 19.`;
  return amount >= 0 || limit_item === 'chroot' ? undefined : `${limit_item} takes a number from 0 up, or unlimited.`;
}

function isGoodEnough(args: Args, present: string): boolean {
  const [has, wants] = [amountOf(args, present), amountOf(args, args.value)];
  return present === args.value || (args.use_max && has >= wants) || (args.use_min && has <= wants);
}

function edit(args: Args, text: string): string {
  const key = [args.domain, args.limit_type, args.limit_item].join('\t');
  const format = (comment?: string) => ({ text: `${key}\t${args.value}${comment ? `\t#${comment}` : ''}` });
  let isListed = false;
  const lines = splitLines(text).map((line) => {
    const [limit, comment] = line.text.split(/#(.*)/);
    const words = wordsOf(limit);
    if (words.slice(0, -1).join('\t') !== key) return line;
    isListed = true;
    return isGoodEnough(args, words.at(-1) ?? '') ? line : format(args.comment || comment);
  });
  return joinLines(isListed ? lines : [...lines, format(args.comment)], text);
}

export const pamLimits: ShellModule<Args, EditedFile> = {
  async probe(args, { shell }) {
    const mistake = mistakeIn(args);
    if (mistake) throw new InputError(mistake);
    return probeEdit(shell, args.dest);
  },

  decide(args, file) {
    const steps = editSteps(file, edit(args, file.text), { backup: args.backup });
    const isBackedUp = args.backup && file.inode && steps.length > 0;
    return { steps, result: isBackedUp ? { backup_file: file.path + file.backupSuffix } : {} };
  },
};
