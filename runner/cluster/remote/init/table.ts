import type { Distribution } from '../../distributions/table.ts';
import type { HostFacts, InitName } from '../../model.ts';
import type { Init } from './init.ts';
import { openrc } from './openrc.ts';
import { systemd } from './systemd.ts';

const INITS: Record<InitName, Init> = { systemd, openrc };

type Known = Partial<Pick<HostFacts, 'init' | 'unitName'>> | undefined;

export const initOf = (facts: Known) => INITS[facts?.init ?? 'systemd'];

export const serviceOf = (distribution: Distribution, facts: Known) =>
  initOf(facts).service(distribution, facts?.unitName ?? distribution.program);
