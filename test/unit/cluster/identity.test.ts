import { expect, test } from 'vitest';
import { rivalsAmong } from '../../../runner/cluster/identity.ts';

/** A server whose member is called `name`. With `lists` it votes, and lists those members; an ID is a name's first letter. */
function server(name, { lists = undefined, index = 0, ca = 'ca', clusterId = '1' } = {}) {
  const members = lists?.map((each) => ({ id: each[0], name: each }));
  return {
    facts: {
      pointer: {},

      data: { ca, wal: { memberId: name[0], clusterId, memberName: name } },
    },
    health: lists && { voting: true, members, index },
  };
}

const ABC = ['a1', 'b1', 'c1'];
const [b, c] = [server('b1', { lists: ABC, index: 900 }), server('c1', { lists: ABC, index: 900 })];

test.each([
  { when: 'all agree', a: server('a1', { lists: ABC, index: 900 }), rivals: [] },
  { when: 'one is stopped', a: server('a1'), rivals: [] },
  { when: 'one has another CA', a: server('a2', { ca: 'other' }), rivals: ['a'] },
  { when: 'one has another cluster ID', a: server('a2', { clusterId: '2' }), rivals: ['a'] },
  {
    when: 'the founder founded again with the same CA and IDs',
    a: server('a2', { lists: ['a2'], index: 50 }),
    rivals: ['a'],
  },
  { when: 'that founder has been stopped since', a: server('a2'), rivals: ['a'] },
  {
    when: 'two that a reset dropped came back together',
    a: server('a2', { lists: ['a2'], index: 950 }),
    rivals: ['b', 'c'],
  },
])('the rivals when $when', ({ a, rivals }) => {
  expect([...rivalsAmong(new Map(Object.entries({ a, b, c })), new Set())]).toEqual(rivals);
});
