import { sh } from '../../connection/script.ts';
import type { Attributes } from '../files/attributes.ts';
import { contentDiff, textContent } from '../files/content.ts';
import { type EditedFile, editSteps } from '../files/edit.ts';
import { type FileState, writeSteps } from '../files/write.ts';
import type { ShellStep } from '../module.ts';

/** Gives a file that `readFile` has read this content. An empty one is removed. */
export function saveSteps(file: FileState, content: string | Buffer, attributes: Attributes = {}): ShellStep[] {
  const { path, inode, bytes } = file;
  if (content.length > 0) {
    const read = { ...file, digest: bytes && textContent(bytes).sha256 };
    return writeSteps(read, textContent(content), { ...attributes, follow: true, parents: { mode: '0755' } });
  }
  const diff = contentDiff(path, bytes, Buffer.alloc(0));
  return inode ? [{ summary: `remove ${path}`, script: sh`rm -f -- ${path}`, diff }] : [];
}

/** As `saveSteps`, for a text of which a part has been changed. */
export function saveEdit(file: EditedFile, text: string, attributes: Attributes): ShellStep[] {
  return text ? editSteps(file, text, { ...attributes, parents: { mode: '0755' } }) : saveSteps(file, '');
}
