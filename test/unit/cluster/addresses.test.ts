import { expect, test } from 'vitest';
import { addressIn, hasAddress, httpsUrl, nodeAddress } from '../../../runner/cluster/address.ts';
import { distributions } from '../../../runner/cluster/distributions/table.ts';
import { parseSetup } from '../../../runner/cluster/remote/setup-facts.ts';
import { isAddressOf } from '../../../runner/cluster/view.ts';

const ADDRESSES = `2: eth0    inet 192.0.2.5/24 brd 192.0.2.255 scope global eth0\\       valid_lft forever
2: eth0    inet6 fd00:7::9c41:2/64 scope global temporary dynamic \\       valid_lft 600sec
2: eth0    inet6 fd00:7::200/128 scope global deprecated \\       valid_lft forever
2: eth0    inet6 fd00:7::a/64 scope global \\       valid_lft forever
`;
const facts = parseSetup(distributions.k3s, new Map([['addresses', ADDRESSES]]));

test('an IPv6 address is bracketed in a URL, and comes out of one as ip prints it', () => {
  expect(httpsUrl('fd00:7::a', 6443)).toBe('https://[fd00:7::a]:6443');
  expect(addressIn('https://[FD00:0007:0::A]:2380')).toBe('fd00:7::a');
});

test('a temporary or deprecated address is passed over', () => {
  expect(nodeAddress(facts, {}, 'fd00:7::/64')).toBe('fd00:7::a');
});

test.each(['fd00:7::a', 'FD00:7::A', 'fd00:0007:0:0:0:0:0:000a'])('%s is the same address', (spelling) => {
  expect(nodeAddress(facts, { 'node-ip': `${spelling},192.0.2.5` })).toBe('fd00:7::a');
  expect(hasAddress(facts, spelling)).toBe(true);
  const host = { name: 'a', nodeName: 'a', address: '192.0.2.5', settings: { sshAddress: spelling } };
  expect(isAddressOf(host, 'https://[fd00:7::a]:6443')).toBe(true);
  expect(isAddressOf(host, 'fd00:7:0::A')).toBe(true);
  expect(isAddressOf(host, 'fd00:7::b')).toBe(false);
});
