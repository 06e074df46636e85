import { checkLimit } from '../limits.ts';

/** YAML text as it grows, with what the layout needs to know of its last line. */
export class Page {
  text = '';
  /** Whether the line holds nothing yet but indentation and the indicators that count as such. */
  isIndenting = true;
  /** Whether a block scalar keeps its final empty lines, so that the document must be marked as ended. */
  isOpenEnded = false;
  private column = 0;
  private isSpaced = true;

  constructor(private readonly width: number) {}

  get isFull(): boolean {
    return this.column > this.width;
  }

  write(text: string): void {
    this.text += text;
    this.column += text.length;
    this.isSpaced = false;
    this.isIndenting = false;
    checkLimit('characters', this.text.length);
  }

  /** Writes it apart from what came before. */
  indicator(text: string, indents = false): void {
    const wasIndenting = this.isIndenting;
    this.write(this.isSpaced ? text : ` ${text}`);
    this.isIndenting = wasIndenting && indents;
  }

  open(bracket: string): void {
    this.indicator(bracket);
    this.isSpaced = true;
  }

  breakLine(end = '\n'): void {
    this.text += end;
    this.column = 0;
    this.isIndenting = true;
    this.isSpaced = true;
  }

  /** Moves to that column, on a new line unless this one has not reached it. */
  startLine(indent: number): void {
    if (!this.isIndenting || this.column > indent || (this.column === indent && !this.isSpaced)) this.breakLine();
    this.write(' '.repeat(indent - this.column));
    this.isIndenting = true;
    this.isSpaced = true;
  }
}
