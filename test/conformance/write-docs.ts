import { writeFileSync } from 'node:fs';
import { PAGE, pageWithDifferences } from './support/differences.ts';

writeFileSync(PAGE, pageWithDifferences());
