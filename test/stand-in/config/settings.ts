import { unsupported } from '../system/log.ts';
import { readConfigFile } from './config-file.ts';
import { ALIASES, COMMA_LISTS, DEFAULTS, ENVIRONMENT, FLAGS, IPV6_DEFAULTS, UNSUPPORTED } from './flags.ts';

const undefinedFlag = (name) => new Error(`flag provided but not defined: -${name}`);

function parseArguments(args, types) {
  const pairs = [];
  const operands = [];
  const rest = [...args];
  while (rest.length > 0) {
    const argument = rest.shift();
    const [, written, attached] = argument.match(/^--?([^=]+)(?:=(.*))?$/s) ?? [];
    if (!written) {
      operands.push(argument);
      continue;
    }
    const name = ALIASES[written] ?? written;
    if (!types[name]) throw undefinedFlag(written);
    const value = attached ?? (types[name] === 'bool' ? 'true' : rest.shift());
    if (value === undefined) throw new Error(`flag needs an argument: -${written}`);
    pairs.push([name, value, written]);
  }
  return { pairs, operands };
}

/** The file's keys count too, so `-d` cannot override its `data-dir`. */
function refuseTwoForms(given) {
  const forms = new Map();
  for (const [name, , written = name] of given) {
    const earlier = forms.get(name) ?? written;
    if (earlier !== written) throw new Error(`Cannot use two forms of the same flag: ${written} ${earlier}`);
    forms.set(name, written);
  }
}

function toValue(name, type, texts) {
  if (type === 'list') return COMMA_LISTS.includes(name) ? texts.flatMap((text) => text.split(',')) : texts;
  const text = texts.at(-1);
  if (type === 'string') return text;
  if (/^(1|t|true)$/i.test(text)) return true;
  if (/^(0|f|false)$/i.test(text ?? 'false')) return false;
  throw new Error(`invalid boolean value "${text}" for -${name}: parse error`);
}

/** Every flag of `command` by name. The command line beats the file, which beats the environment; lists add up. */
export function readSettings(command, args, env, warn) {
  const types = FLAGS[command];
  const { pairs, operands } = parseArguments(args, types);
  const path = pairs.findLast(([name]) => name === 'config')?.[1] ?? env[ENVIRONMENT.config];
  const fromFile = readConfigFile(path).filter(([name]) => {
    if (types[name]) return true;
    if (command === 'agent') throw undefinedFlag(name);
    warn(`Unknown flag --${name} found in config.yaml, skipping\n`);
    return false;
  });

  const given = [...fromFile, ...pairs];
  refuseTwoForms(given);
  const settings = { operands, commandLine: [command, ...given.flatMap(([name, text]) => [`--${name}`, text])] };
  const defaults = /^[^,]*:/.test(given.find(([name]) => name === 'node-ip')?.[1] ?? '') ? IPV6_DEFAULTS : DEFAULTS;
  for (const [name, type] of Object.entries(types)) {
    const texts = given.filter(([flag]) => flag === name).map(([, text]) => text);
    const fallback = [env[ENVIRONMENT[name]] || (defaults[name] ?? [])].flat();
    settings[name] = toValue(name, type, texts.length > 0 ? texts : fallback);
    if (settings[name] && UNSUPPORTED.includes(name)) throw unsupported(`--${name}`);
  }
  return settings;
}
