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

/** Below this length, a copy costs less than putting it off. */
const LONG_LIST = 200;

function viewList(raw: Raw[], render: Render): Value[] {
  return raw.length < LONG_LIST ? fill([], raw, render) : filledOnUse(raw, render);
}

function fill(list: Value[], raw: Raw[], render: Render): Value[] {
  raw.forEach((item, index) => {
    list.push(item instanceof Template ? null : view(item, render));
    if (!(item instanceof Template)) return;
    const settle = (value: Value) => {
      Object.defineProperty(list, index, { value, writable: true });
      return value;
    };
    Object.defineProperty(list, index, { get: () => settle(render(item)), set: settle });
  });
  return list;
}

/** Its length and single scalars are read without a copy, or `groups.all[0]` on every host would be quadratic. */
function filledOnUse(raw: Raw[], render: Render): Value[] {
  const list: Value[] = [];
  let filled: Value[] | undefined;
  const own = () => (filled ??= fill(list, raw, render));
  const at = (index: number) => {
    const item = raw.at(index);
    return !filled && (item === undefined || isScalar(item)) ? item : own().at(index);
  };
  return new Proxy(list, {
    get(_, key) {
      if (key === 'length') return (filled ?? raw).length;
      if (key === 'at') return at;
      const found = Reflect.get(own(), key);
      // Methods run on the list itself, at full speed.
      return typeof found === 'function' && key !== 'constructor' ? found.bind(list) : found;
    },
    set: (_, key, value) => Reflect.set(own(), key, value),
    has: (_, key) => Reflect.has(own(), key),
    ownKeys: () => Reflect.ownKeys(own()),
    getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(own(), key),
  });
}

export class DictView extends LazyDict {
  private read: Dict | undefined;
  private copy: Dict | undefined;

  constructor(
    private readonly raw: RawDict | LazyDict,
    render: Render,
  ) {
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

  get size(): number {
    return sizeOf(this.copy ?? this.raw);
  }

  writable(): Dict {
    this.copy ??= new Map(entries(this));
    return this.copy;
  }
}

export function sizeOf(mapping: RawDict | LazyDict): number {
  return mapping instanceof Map || mapping instanceof DictView ? mapping.size : [...mapping.keys()].length;
}

/** Reads a value to its depth, giving plain data: anything undefined fails, and entries that are `omit` are dropped. */
export function finalize(root: Value): Value {
  let count = 0;
  const visit = (value: Value): Value => {
    checkLimit('steps', ++count);
    if (isScalar(value) || value === OMIT) return value;
    if (Array.isArray(value)) return value.map(visit).filter((item) => item !== OMIT);
    if (value instanceof Marker && value.data) return value.data();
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
