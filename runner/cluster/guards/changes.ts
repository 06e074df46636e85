import { nodeIpIn, parseConfig, portIn, textSetting, wantedConfig } from '../files/config.ts';
import type { HostView, Refusal } from '../model.ts';
import type { Request } from '../plan/request.ts';

/** What a member is known by. A restart with another value would cut it off from its data or its peers. */
function changedIdentity({ facts, settings, role, nodeName, address }: HostView, request: Request): string[] {
  if (!facts) return [];
  const { defaultDataDir, program } = request.settings.distribution;
  const written = parseConfig(facts.files.config ?? '', 'config.yaml');
  const wanted = wantedConfig(settings, role);
  const differs = {
    'node-name': (textSetting(wanted, 'node-name') ?? facts.hostname).toLowerCase() !== nodeName,
    'node-ip': role === 'server' && (nodeIpIn(wanted) ?? facts.routeAddress) !== address,
    'data-dir': (textSetting(wanted, 'data-dir') ?? defaultDataDir) !== facts.dataDir,
    'https-listen-port': portIn(wanted) !== portIn(facts.config),
  };
  const keys = Object.entries(differs).flatMap(([key, differs]) =>
    differs && textSetting(wanted, key) !== textSetting(written, key) ? key : [],
  );
  return facts.binary.path === `${settings.installDir}/${program}` ? keys : [...keys, 'k3s_install_dir'];
}

export function guardReconfiguring(host: HostView, request: Request): Refusal | undefined {
  const changed = host.role === host.wantedRole ? changedIdentity(host, request) : [`its role, ${host.role},`];
  if (changed.length === 0) return undefined;
  return {
    cause: `${host.name} is a member, so ${changed.join(' and ')} cannot change.`,
    remedy: `Set it back. Or remove the host, and then add it again:\n${request.commands.shipped('shrink', [host.name])}`,
  };
}
