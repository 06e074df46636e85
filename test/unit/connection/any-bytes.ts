import fc from 'fast-check';
import { expect } from 'vitest';
import { sh } from '../../../runner/connection/script.ts';
import { hostile, RUNS } from '../source/hostile.ts';

/** What shells, printf and the framing give a meaning to. Bash and dash mark their own text with control bytes. */
const MEANINGFUL = [...'\'"\\$`%!*?~#&|;<>(){}[] \t\r\n-=\x01\x7f\x81\x88', '$(', '\\n', '\\0', '%s', '--', 'exit 0\n'];
const word = hostile(MEANINGFUL).map((text) => text.replaceAll('\0', ''));
const bytes = fc.oneof(
  fc.uint8Array({ size: 'medium' }).map((array) => Buffer.from(array)),
  hostile([...MEANINGFUL, '\0']).map((text) => Buffer.from(text)),
);
/** Past 64 KiB a payload is streamed. */
const long = fc
  .tuple(bytes, fc.integer({ min: 65_530, max: 65_545 }))
  .map(([fill, size]) => Buffer.alloc(size, fill.length ? fill : 0));

/** Arguments, standard input, both outputs and the status come back as they went, with requests sent in a bunch. */
export function carriesAnyBytes(shell) {
  const request = fc.record({
    words: fc.array(word, { minLength: 1, maxLength: 5 }),
    stdin: fc.oneof({ weight: 15, arbitrary: bytes }, { weight: 1, arbitrary: long }),
    status: fc.nat(255),
  });
  const roundTrip = async ({ words, stdin, status }) => {
    const reply = await shell.run({ script: sh`cat; env printf '%s\000' ${words} >&2; exit ${status}`, stdin });
    const wanted = Buffer.from(words.map((each) => `${each}\0`).join(''));
    expect([reply.status, reply.stdout.toString('hex'), reply.stderr]).toEqual([status, stdin.toString('hex'), wanted]);
  };
  return fc.assert(
    fc.asyncProperty(fc.array(request, { minLength: 1, maxLength: 4 }), async (requests) => {
      await Promise.all(requests.map(roundTrip));
    }),
    { ...RUNS, numRuns: RUNS.numRuns / 10 },
  );
}
