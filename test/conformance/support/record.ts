// Asks Ansible the cases that main.ts chose, and writes its answers beside them.
import PQueue from 'p-queue';
import { comparable, isRecorded, readAnswers, writeAnswers } from './answers.ts';
import { ask } from './ask.ts';
import { selectCases } from './cases.ts';
import { ANSIBLE } from './runners.ts';

const selection = JSON.parse(process.env.BATON_CASES);

function complain(where: string, error: Error) {
  console.error(`${where}: ${error.message}`);
  process.exitCode = 1;
}

async function record({ file, cases }) {
  const answers = readAnswers(file);
  const wanted = cases.filter((each) => !selection.changed || !isRecorded(each, answers));
  const outcomes = await ask(ANSIBLE, file, wanted);
  for (const each of wanted) {
    const { answer, note, error } = outcomes.get(each.name);
    const where = `${file.subject}: ${each.name}`;
    if (error) complain(where, error);
    else answers.set(each.name, each.question ? { ...comparable(each, answer), question: each.question } : answer);
    // A slip in a case fails under both runners alike, so its author should see why.
    if (each.kind === 'module' && note) console.log(`${where}: failed in Ansible: ${note}`);
  }
  writeAnswers(file, answers);
  console.log(`${file.subject}: asked ${wanted.length} of ${file.cases.length} cases`);
}

const queue = new PQueue({ concurrency: 2 });
for (const chosen of selectCases(selection)) {
  queue.add(() => record(chosen).catch((error) => complain(chosen.file.subject, error)));
}
await queue.onIdle();
