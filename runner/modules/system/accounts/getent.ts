import { sh } from '../../../connection/script.ts';
import type { Reply } from '../../../connection/shell.ts';
import type { Json, JsonObject } from '../../../source/value.ts';
import type { ShellModule } from '../../module.ts';
import { failureOf } from '../../steps.ts';
import { flags, linesOf } from '../programs.ts';
import { isSecret } from './password.ts';

interface Args {
  database: string;
  key?: string;
  service?: string;
  split?: string;
  fail_key: boolean;
}

const WITH_COLONS = ['passwd', 'shadow', 'group', 'gshadow'];
const NOT_FOUND = 2;
const LOOK_UP_SECONDS = 300;

/** A key with several entries, as a service has for TCP and UDP, gets a list of them. */
function tableOf({ database, split }: Args, text: string): JsonObject {
  const separator = split || (WITH_COLONS.includes(database) ? ':' : undefined);
  const rows = new Map<string, string[][]>();
  for (const line of linesOf(text)) {
    const [key = '', ...fields] = separator ? line.split(separator) : line.trim().split(/\s+/);
    rows.set(key, [...(rows.get(key) ?? []), fields]);
  }
  return Object.fromEntries(Array.from(rows, ([key, all]): [string, Json] => [key, all.length > 1 ? all : all.flat()]));
}

export const getent: ShellModule<Args, Reply> = {
  async probe({ database, key, service }, { shell, keepSecret }) {
    const script = sh`getent ${flags({ '-s': service })} ${database} ${key === undefined ? [] : [key]}`;
    const reply = await shell.run({ script, timeoutSeconds: LOOK_UP_SECONDS });
    const hashes = database.endsWith('shadow') ? reply.stdout.toString().matchAll(/^[^:\n]*:!*([^:\n]*)/gm) : [];
    for (const [, hash = ''] of hashes) if (isSecret(hash)) keepSecret(hash);
    return reply;
  },

  decide(args, reply) {
    const { database, key = '', fail_key } = args;
    const isMissing = reply.status === NOT_FOUND;
    if (reply.status !== 0 && !isMissing) return { steps: [], failure: failureOf(`read ${database}`, reply) };
    const msg = `${key} is not in the ${database} database.`;
    if (isMissing && fail_key) return { steps: [], failure: msg };
    const facts = { [`getent_${database}`]: isMissing ? { [key]: null } : tableOf(args, reply.stdout.toString()) };
    return { steps: [], facts, result: { ansible_facts: facts, ...(isMissing && { msg }) } };
  },
};
