import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { coerce } from '../coerce.ts';
import { InputError, type Position } from '../errors.ts';
import { expandHome } from '../home.ts';
import { unquote } from '../key-value.ts';
import { readTextFile } from '../text-file.ts';
import { fromJson, type Value } from '../value.ts';
import { sourceWarnings } from '../warnings.ts';
import { parseConfig } from './ini.ts';
import { SETTINGS, type Setting, type Types } from './table.ts';

type Name = keyof typeof SETTINGS;
type ValueOf<N extends Name> = Types[(typeof SETTINGS)[N]['type']];

/** A setting as it was written. Without a position, it is an environment variable. */
interface Written {
  source: string;
  text: string;
  position?: Position;
}

// Lookups, inventories and flags all read the settings, so they are not handed down call by call.
const values = new Map<string, Types[keyof Types]>();

/** Reads the environment and the first ansible.cfg that there is, whose path is returned. */
export function loadSettings(): string | undefined {
  const file = findConfigFile();
  const entries = file === undefined ? undefined : parseConfig(readTextFile(file), file);
  const written = (source: string): Written | undefined => {
    if (/^[A-Z]/.test(source))
      return process.env[source] === undefined ? undefined : { source, text: process.env[source] };
    const [key = '', section = 'defaults'] = source.split('.').reverse();
    const entry = entries?.get(`${section}.${key}`) ?? entries?.get(`DEFAULT.${key}`);
    return entry && { source: key, text: unquote(entry.text), position: entry.position };
  };
  values.clear();
  for (const [name, setting] of Object.entries<Setting>(SETTINGS)) {
    const found = setting.sources.map(written).find(Boolean);
    if (!found || (found.text === '' && name !== 'DEFAULT_MANAGED_STR')) continue;
    if (found.position && /\s#/.test(found.text) && name !== 'DEFAULT_MANAGED_STR') {
      const text = `The "#" is part of the value of ${found.source}. After a value, start a comment with ";".`;
      sourceWarnings.emit('warning', text, found.position);
    }
    const value = convert(setting, found);
    checkSupport(setting, String(value), found);
    values.set(name, value);
  }
  return file;
}

/** Undefined unless the user set it. */
export function configured<N extends Name>(name: N): ValueOf<N> | undefined {
  return values.get(name) as ValueOf<N> | undefined;
}

/** With Ansible's default. */
export function effective<N extends Name>(name: N): ValueOf<N> | undefined {
  const setting: Setting = SETTINGS[name];
  const usual = () =>
    setting.usual ? (convert(setting, { source: name, text: setting.usual }) as ValueOf<N>) : undefined;
  return configured(name) ?? usual();
}

/** For the config lookup. Undefined if Baton does not know the setting. */
export function settingNamed(name: string): Value | undefined {
  if (name === 'BECOME_PASSWORD' || !Object.hasOwn(SETTINGS, name)) return undefined;
  return fromJson(effective(name as Name) ?? null);
}

/** With `~` and the environment variables that are set. */
export function expandPath(path: string): string {
  return expandHome(
    path.replace(/\$(\w+)|\$\{(\w+)\}/g, (whole, bare, braced) => process.env[bare ?? braced] ?? whole),
  );
}

function findConfigFile(): string | undefined {
  const warn = (text: string) => sourceWarnings.emit('warning', text, undefined);
  if (process.env.ANSIBLE_CONFIG) {
    const path = resolve(expandPath(process.env.ANSIBLE_CONFIG));
    const file = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? join(path, 'ansible.cfg') : path;
    if (isReadable(file)) return file;
    warn(`ANSIBLE_CONFIG names ${file}, which cannot be read.`);
  }
  if (isReadable('ansible.cfg')) {
    // A setting can name a program to run.
    if (!(statSync('.').mode & 0o002)) return resolve('ansible.cfg');
    warn(
      './ansible.cfg is not read, because anyone may write to this folder. To trust it, set ANSIBLE_CONFIG=ansible.cfg.',
    );
  }
  return [join(homedir(), '.ansible.cfg'), '/etc/ansible/ansible.cfg'].find(isReadable);
}

function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

function convert({ type }: Setting, { source, text, position }: Written): Types[keyof Types] {
  const refuse = (wanted: string) => new InputError(`${source} must be ${wanted}.`, { position });
  const items = (separator: string) => text.split(separator).flatMap((item) => unquote(item.trim()) || []);
  const path = (item: string) => {
    const whole = item
      .replace('{{CWD}}', process.cwd)
      .replace('{{ ANSIBLE_HOME }}', () => effective('ANSIBLE_HOME') ?? '');
    return resolve(dirname(position?.file ?? '.'), expandPath(whole));
  };
  switch (type) {
    case 'flag': {
      const flag = coerce(text, { type: 'boolean' });
      if (typeof flag !== 'boolean') throw refuse('true or false');
      return flag;
    }
    case 'number':
      if (!/^\d{1,9}$/.test(text.trim())) throw refuse('a whole number');
      return Number(text);
    case 'path':
      return path(text);
    case 'folders':
      return items(':').map(path);
    case 'files':
      return items(',').map(path);
    case 'list':
      return items(',');
    case 'text':
      return text;
  }
}

/** The value is not repeated: it may be a key. */
function checkSupport({ only, remedy, warning }: Setting, value: string, { source, position }: Written): void {
  const items = value.split(',').map((item) => item.trim().replace(/^(?:ansible\.builtin|serverscom\.mitogen)\./, ''));
  if (!only || items.every((item) => only.includes(item))) return;
  const message =
    only.length > 0 ? `Baton supports ${source} only as ${only.join(' or ')}.` : `Baton does not support ${source}.`;
  if (!warning) throw new InputError(message, { position, remedy });
  sourceWarnings.emit('warning', `${message} ${warning}`, position);
}
