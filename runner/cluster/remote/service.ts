import { type Script, sh } from '../../connection/script.ts';
import type { Distribution } from '../distributions/table.ts';
import type { HostFacts } from '../model.ts';
import { withConfig } from './datastore.ts';
import { serviceOf } from './init/table.ts';

/** One command, so that a killed run does not leave the service stopped. */
export function rotateCertificates(distribution: Distribution, facts: HostFacts): Script {
  const service = serviceOf(distribution, facts);
  return sh`${service.act('stop')} || exit
    ${withConfig(distribution)}
    ${facts.binary.path} certificate rotate --data-dir ${facts.dataDir} >&2
    status=$?
    ${service.act('start')} && exit "$status"`;
}
