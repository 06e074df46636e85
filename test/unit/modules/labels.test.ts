import { expect, test } from 'vitest';
import { wrongLabels } from '../../../runner/modules/files/labels.ts';

const CONTEXT = 'context system_u:object_r:etc_t:s0:c1\n';

test.each([
  ['flags ---i--e--\n', { attributes: 'i' }, {}],
  ['flags ---ia-e--\n', { attributes: '=i' }, { attributes: '=i' }],
  ['flags ---ia-e--\n', { attributes: '+i' }, {}],
  ['flags ------e--\nflags ---i--e--\n', { attributes: '-i' }, { attributes: '-i' }],
  ['', { attributes: '+i', setype: 'bin_t' }, { attributes: '+i' }],
  [CONTEXT, { seuser: 'system_u', setype: 'bin_t', selevel: 's0:c1' }, { setype: 'bin_t' }],
  [`${CONTEXT}standard system_u:object_r:var_t:s0\n`, { seuser: '_default', setype: '_default' }, { setype: 'var_t' }],
])('%j, wanted as %j, needs %j', (printed, wanted, wrong) => {
  expect(wrongLabels(printed, wanted)).toEqual(wrong);
});
