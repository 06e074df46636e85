/** One repository of a .repo file, or what comes before the first. */
export interface Section {
  id: string | undefined;
  /** As it is in the file, comments included. */
  text: string;
  settings: Record<string, string>;
}

export function parseRepoFile(text: string): Section[] {
  return text.split(/^(?=\[)/m).map((part) => {
    const found = part.matchAll(/^(\w[\w.-]*)[ \t]*[=:](.*(?:\r?\n[ \t]+[^\s#;].*)*)/gm);
    const settings = Array.from(found, ([, key = '', value = '']) => [
      key.toLowerCase(),
      value.trim().replace(/\s*\n\s*/g, '\n'),
    ]);
    return { id: /^\uFEFF?\[(.*)\]/.exec(part)?.[1], text: part, settings: Object.fromEntries(settings) };
  });
}

export function formatSection(id: string, settings: Record<string, string>): string {
  const keys = Object.keys(settings).sort();
  return `[${id}]\n${keys.map((key) => `${key} = ${settings[key]?.replaceAll('\n', '\n\t')}\n`).join('')}\n`;
}
