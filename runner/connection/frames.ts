export interface Frame {
  body: Buffer;
  label: string;
}

/** Cuts a byte stream of the form BODY NUL TOKEN LABEL NEWLINE into frames, however it is chunked. */
export class FrameReader {
  private readonly marker: Buffer;
  private body: Buffer[] = [];
  /** The last bytes read, which may yet turn out to be a marker or a label. */
  private undecided: Buffer = Buffer.alloc(0);

  constructor(token: string) {
    this.marker = Buffer.from(`\0${token}`);
  }

  read(chunk: Buffer): Frame[] {
    const frames: Frame[] = [];
    let rest = Buffer.concat([this.undecided, chunk]);
    for (;;) {
      const start = rest.indexOf(this.marker);
      const end = start < 0 ? -1 : rest.indexOf('\n', start);
      const bodyEnd = start < 0 ? Math.max(0, rest.length - this.marker.length) : start;
      this.body.push(rest.subarray(0, bodyEnd));
      if (end < 0) {
        this.undecided = rest.subarray(bodyEnd);
        return frames;
      }
      frames.push({ body: Buffer.concat(this.body), label: rest.toString('utf8', start + this.marker.length, end) });
      this.body = [];
      rest = rest.subarray(end + 1);
    }
  }
}
