import { expect, test } from 'vitest';
import { statusJson, statusLines } from '../../../runner/report/status.ts';
import { lose, nodeOf, statusAfter, stop } from '../status/fixture.ts';

test('the table joins hosts, Nodes and members, and each finding ends in its command', () => {
  const status = statusAfter(({ c, w, extra }) => {
    lose(c);
    w.facts.service.outdated = true;
    extra.nodes.push(nodeOf('x', '10.0.0.9'));
  });
  expect(statusLines(status).join('\n')).toMatchInlineSnapshot(`
    "HOST  ROLE     STATE     SERVICE  NODE      ETCD    VERSION       DRIFT  CERTS
    a     primary  member    active   Ready     voter   v1.34.3+k3s1  no     300d
    b     server   member    active   Ready     leader  v1.34.3+k3s1  no     300d
    c     server   unknown   ?        NotReady  voter?  ?             ?      ?
    w     agent    member    active   Ready     -       v1.34.3+k3s1  yes    300d
    x     agent    stranger  ?        Ready     -       ?             ?      ?

    Datastore  etcd, 2 of 3 voters up, tolerates 0 failures
    Identity   CA cccccccccccc, etcd cluster ff

    problem: c is unreachable: No answer.
      Bring it back. Only if it is gone for good:
        shrink c k3s_dead=c

    notice: x is in the cluster, but not in the inventory.
      Add x to the inventory with ansible_host: 10.0.0.9.

    notice: The binary, the unit or the config has changed since the service
      started, on w.
      To restart it:
        site w

    k3s_cluster is unhealthy: 1 problem, 2 notices."
  `);
});

test('with the API down, what cannot be known is a question mark', () => {
  const lines = statusLines(statusAfter(({ a, b, c }) => [a, b, c].map(stop)));
  expect(lines[1]).toMatch(/^a +primary +member +inactive +\? +down +v1/);
  expect(lines).toContain('Datastore  etcd, no quorum, tolerates 0 failures');
});

test('text from a host drives no terminal, in the table or in JSON', () => {
  const text = 'x\x1b[2J\x9b\u202e\r';
  const status = statusAfter(({ w, extra }) => {
    Object.assign(w.node, { ready: false, reason: text });
    w.facts.binary.version = text;
    extra.nodes.push(nodeOf(text, text, { ready: false }));
  });
  const controls = /[^\P{Cc}\n]|\p{Bidi_Control}/u;
  expect(statusLines(status).join('\n')).not.toMatch(controls);
  expect(statusJson(status)).not.toMatch(controls);
  expect(JSON.parse(statusJson(status))).toEqual(status);
});
