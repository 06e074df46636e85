import type { Socket } from 'node:net';
import type { GetStreamCallback, ParsedKey, SignCallback, SigningRequestOptions } from 'ssh2';
import { settlesWithin } from '../patience.ts';
import { BaseAgent, OpenSSHAgent } from './library.ts';

const AGENT_SECONDS = 10;

export type Sign = (data: Buffer, options: SigningRequestOptions) => Promise<Buffer>;

/** Offers one key and signs only once the host wants it, so a passphrase is never asked for in vain. */
export class OneKey extends BaseAgent<ParsedKey> {
  constructor(
    private readonly key: ParsedKey,
    private readonly signer: Sign,
  ) {
    super();
  }

  getIdentities(done: (error: undefined, keys: ParsedKey[]) => void): void {
    done(undefined, [this.key]);
  }

  sign(_: ParsedKey, data: Buffer, options: SigningRequestOptions | SignCallback, done?: SignCallback): void {
    this.signer(data, options as SigningRequestOptions).then((signature) => done?.(undefined, signature), done);
  }
}

/** The user's ssh-agent, which holds no keys when there is no socket. */
export class Agent {
  keys: ParsedKey[] = [];

  constructor(readonly socket: string | undefined) {}

  /** Says whether the agent answered. */
  async list(): Promise<boolean> {
    if (!this.socket) return true;
    let answered = false;
    const listing = new Promise<void>((resolve) => {
      this.client().getIdentities((error, keys = []) => {
        this.keys = keys as ParsedKey[];
        answered = !error;
        resolve();
      });
    });
    await settlesWithin(AGENT_SECONDS, listing);
    return answered;
  }

  signer(key: ParsedKey): Sign {
    return (data, options) =>
      new Promise((resolve, reject) => {
        this.client().sign(key, data, options, (error, signature) => (signature ? resolve(signature) : reject(error)));
      });
  }

  private client() {
    return new BackgroundAgent(this.socket ?? '');
  }
}

/** An agent that never answers must not keep the process alive. */
class BackgroundAgent extends OpenSSHAgent {
  override getStream(done: GetStreamCallback): void {
    super.getStream((error, stream) => done(error, (stream as Socket | undefined)?.unref()));
  }
}
