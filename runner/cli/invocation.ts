import { type Json, type JsonObject, toJson } from '../source/value.ts';
import { formOfExtraVars, parseExtraVars } from './extra-vars.ts';
import type { RunFlags } from './run.ts';

/** These say what to do in this one run, and a remedy gives its own. */
const ONE_OFF = ['k3s_state', 'k3s_handoff', 'k3s_confirm'];
const SECRET_NAME = /token|pass|secret|key|endpoint/i;
const SECRET_TEXT = /:\/\/[^/\s]*@|(?:token|pass|secret|key|endpoint)[\w-]*=/i;
const HIDDEN = '...';

/** The words that a remedy's command needs in order to reach the same hosts in the same way. They are not quoted. */
export function repeatableFlags(flags: RunFlags): string[] {
  const valued = (flag: string, value: string | number | undefined) => (value === undefined ? [] : [flag, `${value}`]);
  const each = (flag: string, values: string[] = []) => values.flatMap((value) => [flag, value]);
  return [
    ...each('-i', flags.inventory),
    ...(flags.askVaultPass ? ['-J'] : []),
    ...each('--vault-password-file', flags.vaultPasswordFile),
    ...each('--vault-id', flags.vaultId),
    ...valued('-u', flags.user),
    ...valued('--private-key', flags.privateKey),
    ...(flags.askPass ? ['-k'] : []),
    ...valued('--connection-password-file', flags.connectionPasswordFile),
    ...(flags.become ? ['-b'] : []),
    ...valued('--become-user', flags.becomeUser),
    ...(flags.askBecomePass ? ['-K'] : []),
    ...valued('--become-password-file', flags.becomePasswordFile),
    ...valued('-c', flags.connection),
    ...valued('-T', flags.timeout),
    ...valued('--ssh-common-args', flags.sshCommonArgs),
    ...valued('--ssh-extra-args', flags.sshExtraArgs),
    ...each('-M', flags.modulePath),
    ...each('-e', flags.extraVars?.flatMap(repeatableVars)),
  ];
}

function repeatableVars(text: string): string[] {
  const form = formOfExtraVars(text);
  if (form === 'file') return [text];
  const vars = hideSecrets(toJson(parseExtraVars(text))) as JsonObject;
  const kept = Object.entries(vars).filter(([name]) => !ONE_OFF.includes(name));
  if (form === 'yaml') return kept.length > 0 ? [JSON.stringify(Object.fromEntries(kept))] : [];
  return kept.map(([name, value]) => `${name}=${quoteValue(String(value))}`);
}

/** Inside a template, spaces and quotes need nothing more. */
function quoteValue(value: string): string {
  const parts = value.split(/(\{\{.*?\}\}|\{%.*?%\})/s);
  if (!parts.some((part, index) => index % 2 === 0 && /[\s'"\\]/.test(part))) return value.replaceAll('\\', '\\\\');
  return `"${parts.map((part, index) => part.replace(index % 2 === 0 ? /["\\]/g : /\\/g, '\\$&')).join('')}"`;
}

function hideSecrets(value: Json): Json {
  if (typeof value === 'string') return SECRET_TEXT.test(value) ? HIDDEN : value;
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(hideSecrets);
  return Object.fromEntries(
    Object.entries(value).map(([name, item = null]) => [name, SECRET_NAME.test(name) ? HIDDEN : hideSecrets(item)]),
  );
}
