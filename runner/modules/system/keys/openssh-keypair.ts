import { fileSection, section, wordsOf } from '../../../cluster/remote/sections.ts';
import { lines, sh } from '../../../connection/script.ts';
import { expanded } from '../../expand.ts';
import { type Attributes, attributeSteps, chmod, chown, wantedMode } from '../../files/attributes.ts';
import { textContent } from '../../files/content.ts';
import { type PathState, survey } from '../../files/state.ts';
import { writeSteps } from '../../files/write.ts';
import type { Decision, ShellStep } from '../../module.ts';
import { type Answer, answerIn, answerSection, change, given, inspect, settingsDiff } from '../programs.ts';
import { reporting } from '../reporting.ts';
import { DRAFT_KEY, generateKey, keygen } from './generate.ts';

interface Args extends Attributes {
  path: string;
  state: 'present' | 'absent';
  type: 'rsa' | 'ecdsa' | 'ed25519';
  size?: number;
  comment?: string;
  passphrase?: string;
  force: boolean;
  regenerate: 'never' | 'fail' | 'partial_idempotence' | 'full_idempotence' | 'always';
}

interface State {
  files: readonly [secret: PathState, open: PathState];
  /** What ssh-keygen derives from the private key. */
  derived: Answer;
  key: { type: string; size: number; fingerprint: string; public_key: string } | undefined;
  /** The words of the `.pub` file. */
  published: string[];
}

const sizeOf = ({ type, size }: Args) => (type === 'ed25519' ? 256 : (size ?? (type === 'rsa' ? 4096 : 256)));

function generateStep(args: Args, { files, key }: State): ShellStep {
  const { type, comment = '', passphrase } = args;
  const [{ path }] = files;
  const size = sizeOf(args);
  const finish = [DRAFT_KEY, sh`${DRAFT_KEY}.pub`].flatMap((draft, index) => {
    const old = files[index] as PathState;
    // A new pair is to be as the old one was, unless the task says otherwise.
    const { owner = old.inode?.uid.toString(), group = old.inode?.gid.toString(), mode = old.inode?.mode } = args;
    return [chown(draft, { owner, group }), chmod(draft, mode === undefined ? mode : wantedMode(old, mode, false))];
  });
  const script = lines([sh`key=${path}`, generateKey({ type, bits: size, comment, passphrase }, lines(finish))]);
  return change(
    `make the key ${path}`,
    script,
    settingsDiff(path, { type: key?.type, size: key?.size }, { type, size }),
  );
}

/** For a private key that stays. */
function upkeepSteps(args: Args, { files: [secret, open], published }: State, publicKey: string): ShellStep[] {
  const [present, { comment = present }] = [published.slice(2).join(' '), args];
  const isSameKey = published.slice(0, 2).join(' ') === publicKey;
  const rename = keygen(sh`-q -c -C ${comment} -f ${secret.path}`, args.passphrase);
  const publish = () => writeSteps(open, textContent(`${`${publicKey} ${comment}`.trim()}\n`), args);
  return given([
    isSameKey && comment !== present && change(`set the comment of ${secret.path}`, rename),
    ...attributeSteps(secret, args),
    ...(isSameKey && comment === present ? attributeSteps(open, args) : publish()),
  ]);
}

function decidePresent(args: Args, state: State): Decision {
  const { files, derived, key } = state;
  const [{ path, inode }] = files;
  const policy = args.force ? 'always' : args.regenerate;
  const anew = { steps: [generateStep(args, state)] };
  if (!inode || policy === 'always') return anew;
  if (!key) {
    // A key that is only too open, or not ours to read, is still good.
    const isLost =
      /incorrect passphrase|invalid format|libcrypto/.test(derived.text) && !/permissions/i.test(derived.text);
    if (isLost && policy === 'full_idempotence') return anew;
    return { steps: [], failure: `${path} cannot be read. To replace it, set force: true.\n${derived.text}` };
  }
  if (policy === 'never' || (key.type === args.type && key.size === sizeOf(args)))
    return { steps: upkeepSteps(args, state, key.public_key) };
  if (policy !== 'fail') return anew;
  return { steps: [], failure: `${path} is ${key.type} with ${key.size} bits. To replace it, set force: true.` };
}

export const opensshKeypair = reporting<Args, State>({
  async probe({ path, passphrase }, { shell, keepSecret }) {
    if (passphrase) keepSecret(passphrase);
    const derive = sh`words=$(${keygen(sh`-y -f "$key"`, passphrase)} 2>&1); found=$?; printf %s "$words"; (exit $found)`;
    const [{ states: files }, sections] = await Promise.all([
      survey(shell, [
        { path, follow: true },
        { path: `${path}.pub`, follow: true },
      ]),
      inspect(shell, [
        sh`key=${expanded(path)}`,
        answerSection('derived', derive),
        section('summary', sh`printf '%s\n' "$words" | ssh-keygen -l -f -`),
        fileSection('published', sh`"$key.pub"`),
      ]),
    ]);
    const derived = answerIn(sections, 'derived');
    const [, size, fingerprint, type] = /^(\d+) (\S+) .*\((\S+)\)$/m.exec(sections.get('summary') ?? '') ?? [];
    const public_key = /\S+ AAAA\S+/.exec(derived.text)?.[0];
    const key =
      type && fingerprint && public_key
        ? { type: type.toLowerCase(), size: Number(size), fingerprint, public_key }
        : undefined;
    return { files, derived, key, published: wordsOf(sections.get('published')) };
  },

  decide(args, state) {
    if (args.state === 'present') return decidePresent(args, state);
    const paths = state.files.filter(({ inode }) => inode).map(({ path }) => path);
    return { steps: paths.map((path) => change(`remove ${path}`, sh`rm -f -- ${path}`)) };
  },

  report(args, { files, key, published }) {
    const unknown = { type: args.type, size: sizeOf(args), fingerprint: '', public_key: '' };
    return { result: { filename: files[0].path, ...(key ?? unknown), comment: published.slice(2).join(' ') } };
  },
});
