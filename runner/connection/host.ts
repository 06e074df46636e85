import type { Become, Link } from './link.ts';
import { Session } from './session.ts';
import type { Reply, Request } from './shell.ts';
import { WrongSudoPassword } from './sudo.ts';

/** One login's link and its shells, each opened by the first request that needs it. */
export class Host {
  /** A rejection stays here, so that a host that cannot be reached is waited for only once. */
  private opening: Promise<Link> | undefined;
  private refused = false;
  private link: Link | undefined;
  private readonly sessions = new Map<string, Session>();
  private readonly closing = new AbortController();

  constructor(
    private readonly name: string,
    private readonly connect: (signal: AbortSignal) => Promise<Link>,
  ) {}

  async run(request: Request, become: Become | undefined, channel?: string): Promise<Reply> {
    if (this.link && !this.link.alive) this.link = this.opening = undefined;
    this.opening ??= this.connect(this.closing.signal).catch((error) => {
      this.refused = true;
      throw error;
    });
    this.link = await this.opening;
    this.closing.signal.throwIfAborted();
    return this.session(this.link, become?.user === this.link.user ? undefined : become, channel).run(request);
  }

  retry(): void {
    if (this.refused) this.opening = undefined;
    this.refused = false;
  }

  async close(reason: Error): Promise<void> {
    this.closing.abort(reason);
    await Promise.all([...this.sessions.values()].map((session) => session.close()));
    this.opening?.then(
      (link) => link.close(),
      () => {},
    );
  }

  private session(link: Link, become: Become | undefined, channel: string | undefined): Session {
    const key = JSON.stringify([become?.user, become?.password, become?.executable, become?.flags, channel]);
    const known = this.sessions.get(key);
    if (known && (known.failure instanceof WrongSudoPassword || (!known.failure && known.link === link))) return known;
    const session = new Session(this.name, link, become);
    this.sessions.set(key, session);
    return session;
  }
}
