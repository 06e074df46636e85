import { orNothing } from '../../../cluster/errors.ts';
import { guardRegistrationAnswers, guardUnclaimed, guardVip } from '../../../cluster/guards/founding.ts';
import type { Reach } from '../../../cluster/machine.ts';
import type { HostView, Refusal } from '../../../cluster/model.ts';
import { registrationUrl } from '../../../cluster/plan/pointers.ts';
import type { Plan } from '../../../cluster/plan/verdict.ts';
import { isForecast } from '../../../cluster/plan/verdict.ts';
import type { ClusterSettings } from '../../../cluster/settings.ts';
import { isAddressOf, isRunning, isServer } from '../../../cluster/view.ts';

/** Nothing may answer at the registration address of a new cluster, and only this one at that of a running one. */
export async function checkRegistration(
  plan: Plan,
  settings: ClusterSettings,
  reach: Reach,
): Promise<Refusal | undefined> {
  const {
    found: [founder],
    joinServers,
    pointers,
    view,
  } = plan;
  const { registrationAddress } = settings;
  const taken = guardVip(view, settings);
  if (taken) return taken;
  const offered = (host: HostView, url: string) => orNothing(reach(host.name).caAt(url));
  if (founder) {
    const url = registrationAddress && registrationUrl(registrationAddress, founder);
    return url ? guardUnclaimed(url, await offered(founder, url), founder.facts?.data.ca) : undefined;
  }
  const [survivor] = plan.restore;
  // The cluster that the backup is of may still run, on servers that the inventory no longer has.
  if (survivor && ![survivor, ...plan.setAside].some(({ facts }) => isRunning(facts?.service))) {
    const urls = view.hosts.flatMap(({ facts }) => facts?.pointer.server ?? []);
    if (registrationAddress) urls.push(registrationUrl(registrationAddress, survivor));
    const answers = [...new Set(urls)].map(async (url) => guardUnclaimed(url, await offered(survivor, url), undefined));
    return (await Promise.all(answers)).find(Boolean);
  }
  // The plan is made again once the servers run.
  if (isForecast(plan)) return undefined;
  for (const host of view.hosts) {
    const joining = pointers.joining.get(host.name);
    const { server, fixed } = joining ?? pointers.first.get(host.name) ?? host.facts?.pointer ?? {};
    const dependsOnIt =
      joining || server !== host.facts?.pointer.server || (!isServer(host) && plan.restart.includes(host));
    // Agents join after the servers do.
    const comesLater = joining && joinServers.some((joiner) => isAddressOf(joiner, server));
    if (!server || !fixed || comesLater || !dependsOnIt) continue;
    return guardRegistrationAnswers(view, host, server, await offered(host, server));
  }
  return undefined;
}
