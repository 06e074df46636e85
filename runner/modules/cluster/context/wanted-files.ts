import {
  ADOPTED_ENVIRONMENT,
  dataPaths,
  SERVICE_ENVIRONMENT,
  setupPaths,
} from '../../../cluster/distributions/paths.ts';
import { renderConfig, textSetting, wantedConfig } from '../../../cluster/files/config.ts';
import { extrasFor } from '../../../cluster/files/extras.ts';
import type { ClusterView, HostView } from '../../../cluster/model.ts';
import type { WantedFiles } from '../../../cluster/plan/request.ts';
import { serviceOf } from '../../../cluster/remote/init/table.ts';
import type { ClusterSettings } from '../../../cluster/settings.ts';
import { layered } from '../../../playbook/layers.ts';
import { shippedPath } from '../../../source/shipped.ts';
import { type Dict, fromJson } from '../../../source/value.ts';
import { renderFile } from '../../../template/index.ts';

export const binaryPath = ({ settings }: HostView, { distribution }: ClusterSettings) =>
  `${settings.installDir}/${distribution.program}`;

async function filesFor(host: HostView, settings: ClusterSettings): Promise<WantedFiles> {
  const { distribution } = settings;
  const config = wantedConfig(host.settings, host.wantedRole, settings.registrationAddress);
  const dataDir = textSetting({ ...config, ...host.facts?.userDropIns }, 'data-dir') ?? distribution.defaultDataDir;
  const binary = binaryPath(host, settings);
  const paths = setupPaths(distribution);
  const service = serviceOf(distribution, host.facts);
  const extras = extrasFor(host.settings.extras, host.wantedRole, distribution, dataDir);
  // Image archives are large, so the unit does not hash them at each start.
  const readAtStart = extras.filter(({ restarts, place }) => restarts && place !== 'images').map(({ path }) => path);
  const unit = fromJson({
    program: distribution.program,
    name: host.facts?.unitName ?? distribution.program,
    unit: service.file,
    role: host.wantedRole,
    binary,
    config: paths.config,
    tombstone: dataPaths(dataDir).tombstone,
    stamp: paths.stamp,
    stamped: [binary, service.file, paths.config, ...readAtStart],
    environmentFiles: [ADOPTED_ENVIRONMENT, SERVICE_ENVIRONMENT].map((name) => `${distribution.configDir}/${name}`),
    lines: service.userLines(host.settings),
  });
  const text = await renderFile(shippedPath(`roles/k3s/templates/${service.template.name}`), layered([unit as Dict]));
  return { config: renderConfig(config), unit: `${service.template.head}\n${text}`, extras };
}

export async function wantedFiles(view: ClusterView, settings: ClusterSettings): Promise<Map<string, WantedFiles>> {
  const hosts = view.hosts.filter((host) => host.settings.inLimit && host.facts);
  return new Map(await Promise.all(hosts.map(async (host) => [host.name, await filesFor(host, settings)] as const)));
}
