import type { Client, ClientChannel } from 'ssh2';
import { TaskError } from '../../source/errors.ts';
import type { Channel, Link } from '../link.ts';
import { after } from '../patience.ts';
import type { Script } from '../script.ts';
import { linkLost } from '../session-errors.ts';
import type { Settings } from './settings.ts';
import type { Wire } from './wire.ts';

export function keepaliveSeconds(settings: Settings): number {
  return settings.number('ServerAliveInterval') ?? 8;
}

/** A connection that has logged in. */
export class SshLink implements Link {
  readonly user: string;
  private forwardAgent: boolean;
  private lostBecause: string | undefined;
  private readonly onLoss = new Set<(why: string) => void>();
  private readonly silence: NodeJS.Timeout;

  constructor(
    private readonly label: string,
    settings: Settings,
    private readonly client: Client,
    private readonly wire: Wire,
  ) {
    this.user = settings.user;
    this.forwardAgent = Boolean(settings.forwardedSocket);
    // Any byte is a sign of life. ssh2 counts only answers to its pings, and those queue behind a slow upload.
    const seconds = keepaliveSeconds(settings) * ((settings.number('ServerAliveCountMax') ?? 3) + 1);
    this.silence = after(seconds, () => this.lose(`it was silent for ${seconds} s`));
    wire.stream.on('data', () => this.alive && this.silence.refresh());
    const hungUp = () => this.lose(wire.complaint?.() ?? 'the host closed it');
    client.on('error', (error) => this.lose(error.message));
    client.on('end', hungUp).on('close', hungUp);
  }

  get alive(): boolean {
    return this.lostBecause === undefined;
  }

  async start(command: Script): Promise<Channel> {
    const agentForward = this.forwardAgent;
    try {
      return await this.request<Channel>((done) =>
        this.client.exec(command.text, { agentForward } as object, (error, stream) =>
          done(error, stream && this.channel(stream)),
        ),
      );
    } catch (error) {
      if (this.lostBecause) throw linkLost(this.label, this.lostBecause);
      // ssh carries on when a host refuses agent forwarding.
      this.forwardAgent = false;
      if (agentForward) return this.start(command);
      throw new TaskError(`sshd on ${this.label} refused to start a shell: ${(error as Error).message}`, {
        remedy: 'Check MaxSessions in its sshd_config: Baton uses one session for each user it becomes.',
      });
    }
  }

  /** A wire from this host to the next. */
  async tunnel(host: string, port: number): Promise<Wire> {
    const stream = await this.request<ClientChannel>((done) =>
      this.client.forwardOut('127.0.0.1', 0, host, port, done),
    ).catch((error: Error) => {
      throw new Error(`${this.label} could not reach it (${error.message})`);
    });
    const complaint = () => this.lostBecause && `${this.label} was lost (${this.lostBecause})`;
    return { stream, complaint, cut: () => stream.resume().destroy() };
  }

  close(): void {
    if (this.alive) this.client.end();
    this.lose('Baton closed it');
  }

  private request<T>(send: (done: (error: Error | undefined, result: T) => void) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.lostBecause) throw new Error(this.lostBecause);
      const lost = (why: string) => reject(new Error(why));
      this.onLoss.add(lost);
      send((error, result) => {
        this.onLoss.delete(lost);
        if (error) reject(error);
        else resolve(result);
      });
    });
  }

  private channel(stream: ClientChannel): Channel {
    const ended = new Promise<{ lost?: string }>((resolve) => {
      const lost = (why: string) => resolve({ lost: why });
      this.onLoss.add(lost);
      // Waiting a turn lets the last of stderr through.
      stream.on('close', () =>
        setImmediate(() => {
          this.onLoss.delete(lost);
          resolve({});
        }),
      );
    });
    return { stdin: stream, stdout: stream, stderr: stream.stderr, ended, drop: () => stream.resume().destroy() };
  }

  private lose(why: string): void {
    if (!this.alive) return;
    this.lostBecause = why;
    clearTimeout(this.silence);
    for (const listener of this.onLoss) listener(why);
    this.wire.cut();
  }
}
