import { beforeAll, describe, test } from 'vitest';
import { comparable, expectedOf, isRecorded, readAnswers } from './support/answers.ts';
import { ask } from './support/ask.ts';
import { selectCases } from './support/cases.ts';
import { BATON } from './support/runners.ts';

const FILE_TIMEOUT = 20 * 60_000;

for (const { file, cases } of selectCases(JSON.parse(process.env.BATON_CASES ?? '{}'))) {
  describe.concurrent(file.subject, () => {
    const recorded = readAnswers(file);
    let outcomes;
    beforeAll(async () => {
      outcomes = await ask(BATON, file, cases);
    }, FILE_TIMEOUT);

    for (const each of cases) {
      test(each.name, ({ expect }) => {
        if (!isRecorded(each, recorded)) {
          throw new Error(
            `Ansible has not been asked this. Run: npm run conformance:record -- ${file.subject} --changed`,
          );
        }
        const { answer, note, error } = outcomes.get(each.name);
        if (error) throw error;
        expect(comparable(each, answer), note).toEqual(expectedOf(each, recorded.get(each.name)));
      });
    }
  });
}
