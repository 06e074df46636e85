import type { BatonError } from '../source/errors.ts';
import { type Frame, FrameReader } from './frames.ts';
import type { Become, Channel, Link } from './link.ts';
import { after, settlesWithin } from './patience.ts';
import { loadPayload, type Streamed } from './payload.ts';
import {
  OUTPUT_LIMIT_BYTES,
  prelude,
  type RemoteShell,
  randomToken,
  runRequest,
  stopRequest,
  takePayload,
} from './protocol.ts';
import type { Script } from './script.ts';
import * as errors from './session-errors.ts';
import type { Reply, Request, Shell } from './shell.ts';
import { launch } from './sudo.ts';

const START_SECONDS = 30;
const STOP_SECONDS = 5;
const EXIT_SECONDS = 2;
const DIAGNOSIS_CHARACTERS = 2000;

interface Job extends Request {
  id: number;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
  stdout?: Buffer;
  uploading?: boolean;
}

/** One `sh` process and the requests on their way through it. Once it has failed it stays failed. */
export class Session implements Shell {
  failure: BatonError | undefined;
  private channel: Channel | undefined;
  private remote: RemoteShell | undefined;
  private markReady = () => {};
  private readonly ready = new Promise<void>((resolve) => {
    this.markReady = resolve;
  });
  private lastId = 0;
  /** Sent and not yet answered, oldest first. */
  private readonly jobs: Job[] = [];
  /** Requests queue here for their turn to be sent. */
  private sending: Promise<void>;
  private unsent = '';
  /** Wakes the sender, which waits for one thing at a time. */
  private proceed = () => {};
  private deadline: NodeJS.Timeout | undefined;
  private stopping: Promise<unknown> | undefined;
  private printed = '';

  constructor(
    private readonly host: string,
    readonly link: Link,
    private readonly become: Become | undefined,
  ) {
    this.deadline = after(START_SECONDS, () => {
      const said = `no answer within ${START_SECONDS} s (${errors.lastWords(this.printed)})`;
      this.fail(errors.neverStarted(host, become, said));
    });
    this.sending = this.until(this.start()).catch((error) => this.fail(error));
  }

  run(request: Request): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const job = { ...request, id: ++this.lastId, resolve, reject };
      this.sending = this.sending.then(() => this.send(job)).catch(reject);
    });
  }

  /** Stops a command that is still running, and gives the shell a moment to remove its files. */
  async close(): Promise<void> {
    // What was sent along with the prelude may be running already, and stopping it takes the shell's process id.
    if (this.jobs.length > 0 && !this.remote) await settlesWithin(EXIT_SECONDS, this.ready);
    const running = this.jobs[0];
    if (running && !running.uploading) this.stop(running, true);
    this.rejectAll(errors.shellEnded(this.host, 'the connection was closed'));
    this.channel?.stdin.end();
    await settlesWithin(EXIT_SECONDS, Promise.all([this.channel?.ended, this.stopping]));
    this.channel?.drop();
  }

  private async start(): Promise<void> {
    const { command, admitted } = launch(this.host, this.become);
    const channel = await this.link.start(command);
    if (this.failure) return channel.drop();
    this.channel = channel;
    const token = randomToken();
    const reader = new FrameReader(token);
    channel.stdout.on('data', (chunk: Buffer) => {
      if (!this.remote) this.note(chunk.toString().replace(/\0.*/s, ''));
      for (const frame of reader.read(chunk)) if (!this.failure) this.receive(frame);
    });
    channel.stderr.on('data', (chunk: Buffer) => this.note(chunk.toString()));
    // A write fails only when the process is gone, and `ended` tells that better.
    channel.stdin.on('error', () => {});
    channel.ended.then(({ lost }) => this.fail(this.explainEnd(lost)));
    await admitted(channel);
    this.write(prelude(token));
  }

  private async send(job: Job): Promise<void> {
    const payload = job.stdin === undefined ? undefined : await loadPayload(job.stdin);
    if (this.failure) throw this.failure;
    const inline = payload === undefined || Buffer.isBuffer(payload);
    const request = runRequest(job.id, job.script, inline ? payload : undefined);
    if (this.jobs.push(job) === 1 && this.remote) this.timeNextJob();
    if (!inline) await this.upload(job, payload);
    this.write(request);
  }

  private async upload(job: Job, { size, chunks }: Streamed): Promise<void> {
    job.uploading = true;
    this.write(takePayload(job.id, size));
    await this.until();
    try {
      for await (const chunk of chunks()) {
        if (this.failure) return;
        // The write of the last chunk may be reported after "stored", so that one is not waited for.
        const taken = new Promise<void>((resolve) => this.channel?.stdin.write(chunk, () => resolve()));
        size -= chunk.length;
        await this.until(size > 0 ? taken : undefined);
      }
    } catch (error) {
      this.fail(errors.shellEnded(this.host, (error as Error).message));
    }
    job.uploading = false;
  }

  /** Waits for the work, or without any for the shell's go-ahead; a failure of the session ends either wait. */
  private until(work?: Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      this.proceed = resolve;
      work?.then(resolve, reject);
      if (this.failure) resolve();
    });
  }

  /** Everything written in one turn of the event loop leaves in one packet. */
  private write(script: Script): void {
    if (!this.unsent) {
      process.nextTick(() => {
        if (!this.failure) this.channel?.stdin.write(this.unsent);
        this.unsent = '';
      });
    }
    this.unsent += `${script.text}\n`;
  }

  private receive({ body, label }: Frame): void {
    const [kind, value = '', ...rest] = label.split(' ');
    const job = this.jobs[0];
    if (kind === 'ready') {
      this.remote = { pid: value, folder: rest.join(' ') };
      this.printed = '';
      this.markReady();
      this.timeNextJob();
    } else if (kind === 'send' || kind === 'stored') this.proceed();
    else if (kind === 'unwritable') this.explainEnd = () => errors.unwritable(this.host, this.lastWords());
    else if (kind === 'stdout' && job) job.stdout = body;
    else if (kind === 'exit' && job?.stdout) {
      this.jobs.shift();
      this.timeNextJob();
      if (Math.max(job.stdout.length, body.length) > OUTPUT_LIMIT_BYTES) job.reject(errors.tooMuchOutput(this.host));
      else job.resolve({ status: Number(value), stdout: job.stdout, stderr: body });
    }
  }

  /** A request's time starts when the one before it has been answered. */
  private timeNextJob(): void {
    clearTimeout(this.deadline);
    const job = this.jobs[0];
    const seconds = job?.timeoutSeconds;
    if (!job || !seconds) return;
    this.deadline = after(seconds, () => {
      job.reject(errors.timedOut(this.host, seconds));
      const giveUp = () => this.fail(errors.shellEnded(this.host, 'an earlier command timed out and did not stop'));
      if (job.uploading) return giveUp();
      this.stop(job, false);
      this.deadline = after(STOP_SECONDS, giveUp);
    });
  }

  private stop(job: Job, shellToo: boolean): void {
    if (!this.remote || !this.link.alive) return;
    const second = new Session(this.host, this.link, this.become);
    const stopped = settlesWithin(EXIT_SECONDS, second.run({ script: stopRequest(this.remote, job.id, shellToo) }));
    this.stopping = Promise.all([this.stopping, stopped.then(() => second.leave())]);
  }

  /** Lets the shell finish what it was sent, and exit by itself. */
  private leave(): void {
    this.fail(errors.shellEnded(this.host, 'the connection was closed'));
  }

  private note(text: string): void {
    this.printed = (this.printed + text).slice(-DIAGNOSIS_CHARACTERS);
  }

  private lastWords(): string {
    return errors.lastWords(this.printed);
  }

  private explainEnd = (lost: string | undefined): BatonError => {
    if (lost) return errors.linkLost(this.host, lost);
    if (this.remote) return errors.shellEnded(this.host, this.lastWords());
    return errors.neverStarted(this.host, this.become, this.lastWords());
  };

  private rejectAll(error: BatonError): void {
    this.failure ??= error;
    clearTimeout(this.deadline);
    for (const job of this.jobs.splice(0)) job.reject(this.failure);
    this.markReady();
    this.proceed();
  }

  private fail(error: BatonError): void {
    this.rejectAll(error);
    this.channel?.drop();
  }
}
