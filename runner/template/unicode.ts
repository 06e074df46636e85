const compiled = new WeakMap<TemplateStringsArray, RegExp>();

/**
 * A global pattern that names Unicode classes, built when it is first used. As a literal, each class would be looked up
 * when the program starts. Use it with the methods of strings, which leave no `lastIndex` behind.
 */
export function unicode(source: TemplateStringsArray): RegExp {
  const pattern = compiled.get(source) ?? new RegExp(source.raw.join(''), 'gsu');
  compiled.set(source, pattern);
  return pattern;
}
