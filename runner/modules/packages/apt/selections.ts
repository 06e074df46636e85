import { sh } from '../../../connection/script.ts';
import { blocked } from '../../steps.ts';
import { type Manager, moduleOf } from '../manager.ts';
import { parseWish } from './wishes.ts';

interface Args {
  name: string;
  selection: string;
}

const selections: Manager<Args> = {
  programs: ['dpkg'],
  queries: ({ name }) => ({ selection: sh`dpkg --get-selections ${parseWish(name).text}` }),

  plan({ name, selection }, printed) {
    const before = /^\S+\s+(\S+)/.exec(printed.selection ?? '')?.[1];
    const summary = `select ${selection} for ${name}`;
    if (!before) return { steps: [blocked(summary, `dpkg does not know ${name}. Install it first.`)] };
    const script = sh`echo ${name} ${selection} | LC_ALL=C dpkg --set-selections`;
    const diff = { path: name, before: `${before}\n`, after: `${selection}\n` };
    return { steps: before === selection ? [] : [{ summary, script, diff }], result: { before, after: selection } };
  },
};

export const dpkgSelections = moduleOf(selections);
