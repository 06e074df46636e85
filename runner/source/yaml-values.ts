import { isAlias, isMap, isScalar, type ParsedNode, type Scalar as ScalarNode, type YAMLMap, type YAMLSeq } from 'yaml';
import { InputError } from './errors.ts';
import { markOrigin, positionOf } from './positions.ts';
import { type Raw, type RawDict, type Scalar, trusted } from './value.ts';
import { isVault } from './vault/cipher.ts';
import { VaultValue } from './vault/value.ts';
import { sourceWarnings } from './warnings.ts';
import { typePlainScalar } from './yaml-scalars.ts';
import { type Syntax, UNQUOTED_TEMPLATE } from './yaml-syntax.ts';

const MAX_ALIASED_VALUES = 2_000_000;
const MAX_DEPTH = 200;
const STANDARD_TAG = /^(?:!|!unsafe|!vault|tag:yaml\.org,2002:(?:str|int|float|bool|null|map|seq|timestamp))$/;

/** Turns one document's tree into values, and records where each was written. */
export class ValueBuilder {
  private readonly anchors = new Map<string, { value: Raw; size: number }>();
  private written = 0;
  private aliased = 0;
  private depth = 0;

  constructor(private readonly locate: Syntax['locate']) {}

  build(node: ParsedNode | null, templates: boolean): Raw {
    if (node === null) return null;
    if (isAlias(node)) return this.follow(node, node.source);
    if (node.tag && !STANDARD_TAG.test(node.tag)) {
      this.fail(node, 'This YAML tag is not supported.', 'Put quotes around a value that starts with "!".');
    }
    if (++this.depth > MAX_DEPTH) this.fail(node, `This value is nested more than ${MAX_DEPTH} deep.`, 'Flatten it.');

    const before = this.written++ + this.aliased;
    const trust = templates && node.tag !== '!unsafe';
    let value: Raw;
    if (node.tag === '!vault') value = this.vault(node);
    else if (isScalar(node)) value = this.scalar(node, trust);
    else value = isMap(node) ? this.mapping(node, trust) : this.list(node, trust);
    if (node.anchor) this.anchors.set(node.anchor, { value, size: this.written + this.aliased - before });
    this.depth--;
    return value;
  }

  /** An alias shares its anchor's value, but whoever walks the result pays for every copy. */
  private follow(node: ParsedNode, name: string): Raw {
    const anchor = this.anchors.get(name);
    if (!anchor) this.fail(node, 'No anchor above has this name.', 'Put quotes around a value that starts with "*".');
    this.aliased += anchor.size;
    if (this.aliased > MAX_ALIASED_VALUES) {
      this.fail(node, `Aliases expand to more than ${MAX_ALIASED_VALUES} values.`, 'Share the data in a variable.');
    }
    return anchor.value;
  }

  private scalar(node: ScalarNode.Parsed, templates: boolean): Raw {
    const text = String(node.value ?? '');
    const typed = node.tag ? /:(?:int|float|bool|null)$/.test(node.tag) : node.type === 'PLAIN';
    const value = typed ? typePlainScalar(text) : text;
    if (typeof value === 'bigint' && node.tag?.endsWith(':float')) return Number(value);
    return templates && typeof value === 'string' ? trusted(value, this.locate(node.range[0])) : value;
  }

  private vault(node: ParsedNode): VaultValue {
    const text = isScalar(node) ? String(node.value) : '';
    if (!isVault(text))
      this.fail(node, 'This !vault value is not a vault.', 'Make one with baton vault encrypt_string.');
    return new VaultValue(text, this.locate(node.range[0]));
  }

  private list(node: YAMLSeq.Parsed, templates: boolean): Raw[] {
    const list: Raw[] = [];
    const positions = markOrigin(list, this.locate(node.range[0]));
    for (const item of node.items as ParsedNode[]) {
      positions.set(list.length, this.locate(item.range[0]));
      list.push(this.build(item, templates));
    }
    return list;
  }

  private mapping(node: YAMLMap.Parsed, templates: boolean): RawDict {
    const dict: RawDict = new Map();
    const positions = markOrigin(dict, this.locate(node.range[0]));
    const merges = node.items.filter(({ key }) => isScalar(key) && key.type === 'PLAIN' && key.value === '<<');
    const own = new Set<Scalar>();
    for (const pair of node.items) {
      const position = this.locate(pair.key.range[0]);
      if (merges.includes(pair)) {
        for (const source of this.mergeSources(pair.key, this.build(pair.value, templates))) {
          for (const [key, value] of source) {
            if (own.has(key)) continue;
            dict.set(key, value);
            positions.set(key, positionOf(source, key) ?? position);
          }
        }
        continue;
      }
      const key = this.key(pair.key, node);
      if (own.has(key)) sourceWarnings.emit('warning', `"${key}" is set twice; the last one counts.`, position);
      own.add(key);
      dict.set(key, this.build(pair.value, templates));
      positions.set(key, position);
    }
    return dict;
  }

  /** Lowest precedence first. */
  private mergeSources(node: ParsedNode, value: Raw): RawDict[] {
    const sources = Array.isArray(value) ? value.toReversed() : [value];
    if (sources.every((source) => source instanceof Map)) return sources;
    return this.fail(node, 'Only mappings can be merged.', 'Give "<<" a mapping or a list of mappings.');
  }

  private key(node: ParsedNode, parent: YAMLMap.Parsed): Scalar {
    const key = this.build(node, false);
    if (key === null || typeof key !== 'object') return key;
    if (parent.flow && isMap(node)) this.fail(parent, ...UNQUOTED_TEMPLATE);
    if (isMap(node) && node.flow) this.fail(node, ...UNQUOTED_TEMPLATE);
    return this.fail(node, 'A list or mapping cannot be a key.', 'Put quotes around the key.');
  }

  private fail(node: ParsedNode, message: string, remedy: string): never {
    throw new InputError(message, { remedy, position: this.locate(node.range[0]) });
  }
}
