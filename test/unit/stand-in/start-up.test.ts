import { expect, test } from 'vitest';
import { decideStartUp } from '../../stand-in/server/start-up.ts';

test.each([
  ['', 'sqlite'],
  ['sqlite', 'sqlite'],
  ['clusterInit', 'found'],
  ['clusterInit token', 'found'],
  ['clusterInit sqlite', 'migrate'],
  ['server token peerAnswers', 'join'],
  ['server token peerAnswers sqlite', 'join'],
  ['server token peerAnswers clusterInit', 'join'],
  ['server token', 'peer-required'],
  ['server token clusterInit', 'peer-required'],
  ['server clusterInit', 'token-required'],
  ['server', 'sqlite'],
  ['datastore clusterInit', 'external'],
  ['wal', 'resume'],
  ['wal sqlite clusterInit datastore', 'resume'],
  ['wal server token', 'resume'],
  ['wal tombstone server token peerAnswers', 'join'],
  ['wal tombstone server token', 'found'],
  ['wal tombstone', 'found'],
  ['noEtcd server token peerAnswers', 'proxy'],
  ['noEtcd wal server token peerAnswers', 'proxy'],
  ['noEtcd server token', 'peer-required'],
  ['noEtcd server', 'token-required'],
  ['reset', 'reset'],
  ['reset wal clusterInit token', 'reset'],
])('a server with [%s] decides on %s', (facts, decision) => {
  expect(decideStartUp(Object.fromEntries(facts.split(' ').map((fact) => [fact, true])))).toBe(decision);
});
