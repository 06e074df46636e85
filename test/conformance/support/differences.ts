// The list of deliberate differences in docs/conformance.md, made from the cases.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from '../../lab/support/paths.ts';
import { findCaseFiles, loadCaseFile } from './cases.ts';

export const PAGE = join(PROJECT, 'docs/conformance.md');
const HEADER = '| Cases | Difference |\n| --- | --- |\n';

/** The page as it should be. The table is its end. */
export function pageWithDifferences(): string {
  const rows = findCaseFiles()
    .sort()
    .map(loadCaseFile)
    .flatMap(({ subject, cases }) =>
      cases.filter(({ differs }) => differs).map(({ differs }) => [subject, differs.reason]),
    )
    .map(([subject, reason]) => `| \`${subject}\` | ${reason.trim().replace(/\s+/g, ' ').replaceAll('|', '\\|')} |\n`);
  return readFileSync(PAGE, 'utf8').split(HEADER)[0] + HEADER + [...new Set(rows)].join('');
}
