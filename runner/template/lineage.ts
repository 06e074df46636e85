import type { Value } from '../source/value.ts';
import { fail } from './errors.ts';
import type { Frame, Source } from './frame.ts';
import type { TemplateFile } from './jinja-file.ts';
import { attributesOf, Callable, Instance, Undefined } from './python/markers.ts';
import type { Block, Statement } from './syntax/ast.ts';

type Capture = (body: Statement[], frame: Frame) => Value;

/** A template and those that it extends, with every version of each block from the youngest to the oldest. */
export class Lineage {
  /** The template to run when the present one has ended. */
  parent: TemplateFile | undefined;
  private top: Frame | undefined;
  private readonly versions = new Map<string, { block: Block; source: Source }[]>();

  constructor(private readonly capture: Capture) {}

  /** Takes in the blocks of the template that is about to run in that frame. */
  enter(blocks: Map<string, Block>, frame: Frame): void {
    this.top = frame;
    for (const [name, block] of blocks) {
      this.versions.set(name, [...(this.versions.get(name) ?? []), { block, source: frame.source }]);
    }
    if (blocks.size > 0) frame.assign('self', new Instance('template', (name) => this.callable(name, 0, frame)));
  }

  /** What the youngest version of the block puts out. */
  render({ name, scoped }: Block, frame: Frame): Value {
    if (this.versions.get(name)?.[0]?.block.required) {
      fail(
        `The block '${name}' is required, but no template fills it.`,
        'Define it in the template that extends this.',
      );
    }
    return this.callable(name, 0, scoped ? frame : (this.top ?? frame))?.call([], new Map()) ?? null;
  }

  private callable(name: string, age: number, outer: Frame): Callable | undefined {
    const version = this.versions.get(name)?.[age];
    if (!version) return undefined;
    const older = () =>
      this.callable(name, age + 1, outer) ?? Undefined.named(`An older version of the block '${name}'`);
    return new Callable(
      () => {
        const inner = outer.child(version.source);
        inner.assign('super', older());
        return outer.context.nested(() => this.capture(version.block.body, inner));
      },
      attributesOf({ super: older }),
    );
  }
}
