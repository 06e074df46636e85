import { type Dict, LazyDict, type Raw, type RawDict, type Scalar, Template, type Value } from '../source/value.ts';
import { checkLimit } from './limits.ts';
import { Marker, OMIT } from './python/markers.ts';
import { entries, isMapping, isScalar, wrongType } from './python/values.ts';

type Render = (template: Template) => Value;

/**
 * A variable as a template sees it. Each template inside is evaluated when it is first read, and methods such as
 * `append` change the view alone, never the variable that other hosts and tasks share.
 */
export function view(raw: Raw, render: Render): Value {
  if (isScalar(raw) || raw instanceof Marker) return raw;
  if (raw instanceof Template) return render(raw);
  return Array.isArray(raw) ? viewList(raw, render) : new DictView(raw, render);
}

function viewList(raw: Raw[], render: Render): Value[] {
  const list = raw.map((item) => (item instanceof Template ? null : view(item, render)));
  raw.forEach((item, index) => {
    if (!(item instanceof Template)) return;
    const settle = (value: Value) => {
      Object.defineProperty(list, index, { value, writable: true });
      return value;
    };
    Object.defineProperty(list, index, { get: () => settle(render(item)), set: settle });
  });
  return list;
}

export class DictView extends LazyDict {
  private read: Dict | undefined;
  private copy: Dict | undefined;

  constructor(raw: RawDict | LazyDict, render: Render) {
    super(
      () => (this.copy ?? raw).keys(),
      (key: Scalar) => {
        if (this.copy) return this.copy.get(key);
        this.read ??= new Map();
        if (!this.read.has(key)) {
          const item = raw.get(key);
          if (item !== undefined) this.read.set(key, view(item, render));
        }
        return this.read.get(key);
      },
    );
  }

  writable(): Dict {
    this.copy ??= new Map(entries(this));
    return this.copy;
  }
}

/** Reads a value to its depth, giving plain data: anything undefined fails, and entries that are `omit` are dropped. */
export function finalize(root: Value): Value {
  let count = 0;
  const visit = (value: Value): Value => {
    checkLimit('steps', ++count);
    if (isScalar(value) || value === OMIT) return value;
    if (Array.isArray(value)) return value.map(visit).filter((item) => item !== OMIT);
    if (!isMapping(value)) return wrongType('data', value);
    const dict: Dict = new Map();
    for (const key of value.keys()) {
      const item = visit(value.get(key) ?? null);
      if (item !== OMIT) dict.set(key, item);
    }
    return dict;
  };
  return visit(root);
}
