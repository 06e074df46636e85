import { readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { REGISTRIES, SERVICE_ENVIRONMENT } from '../../../cluster/distributions/paths.ts';
import { MANAGED_LINE } from '../../../cluster/files/config.ts';
import { environmentLine } from '../../../cluster/files/environment.ts';
import { architectureNamed } from '../../../cluster/release.ts';
import type { ExtraFile, HostSettings } from '../../../cluster/settings.ts';
import { originOf } from '../../../cluster/variables/origin.ts';
import type { Download, Variables } from '../../../cluster/variables/read.ts';
import { expandHome, kindOf } from '../../../playbook/search.ts';
import { InputError } from '../../../source/errors.ts';
import { toYaml } from '../../../source/yaml.ts';
import { evaluate, renderFile, toText } from '../../../template/index.ts';
import type { Scope } from '../../../template/scope.ts';
import { type Content, streamedContent } from '../../files/content.ts';
import type { TaskContext } from '../../module.ts';

const IMAGE_ARCHIVE = /\.(tar|tgz|tar\.(gz|zst|bz2|lz4))$/;

/** The files on the controller that the variables name. Each is hashed once, however many hosts get it. */
export class ControllerFiles {
  private readonly contents = new Map<string, Promise<Content>>();

  /** `generated` are the manifests that Baton itself makes for every server. */
  constructor(
    private readonly task: TaskContext,
    private readonly generated: ExtraFile[],
  ) {}

  find(folder: 'files' | 'templates', name: string, variable: string, scope: Scope): string {
    try {
      // With -e, a relative path is most likely meant from the current folder.
      return kindOf(expandHome(name)) ? resolve(expandHome(name)) : this.task.findFile(folder, expandHome(name));
    } catch (error) {
      throw new InputError(`${variable} cannot be read: ${(error as Error).message}`, {
        position: originOf(variable, scope),
        remedy: 'Set it to a path on this machine.',
      });
    }
  }

  async hashed(file: string): Promise<{ file: string; sha256: string }> {
    if (kindOf(file) !== 'file') throw new InputError(`${file} is not a file.`);
    const content = this.contents.get(file) ?? streamedContent(file);
    this.contents.set(file, content);
    return { file, sha256: (await content).sha256 };
  }

  private inAirgapDir({ k3s_airgap_dir }: Variables, scope: Scope, pattern: RegExp): string[] {
    if (!k3s_airgap_dir) return [];
    const folder = this.find('files', k3s_airgap_dir, 'k3s_airgap_dir', scope);
    const names = readdirSync(folder).filter((name) => pattern.test(name));
    const builtFor = (name: string) =>
      architectureNamed(/-(amd64|arm64|armhf|arm)(\.t|$)/.exec(name)?.[1] ?? (IMAGE_ARCHIVE.test(name) ? '' : 'amd64'));
    // Only a folder for several architectures needs the host's facts, which are gathered when a variable lacks them.
    const isMixed = new Set(names.flatMap((name) => builtFor(name) ?? [])).size > 1;
    const own = isMixed && architectureNamed(toText(evaluate('ansible_facts.architecture', scope)));
    return names.flatMap((name) => (isMixed && (builtFor(name) ?? own) !== own ? [] : join(folder, name)));
  }

  async binary(variables: Variables, scope: Scope, program: string): Promise<HostSettings['binary']> {
    const name = variables.k3s_binary ?? (variables.k3s_airgap ? program : undefined);
    const candidates = name
      ? [this.find('files', name, variables.k3s_binary ? 'k3s_binary' : 'k3s_airgap', scope)]
      : this.inAirgapDir(variables, scope, new RegExp(`^${program}(-(amd64|arm64|armhf))?$`));
    const [path, second] = candidates;
    if (second || (!path && variables.k3s_airgap_dir)) {
      throw new InputError(`The air-gap folder must hold one binary for the host, and has ${candidates.length}.`, {
        position: originOf('k3s_airgap_dir', scope) ?? originOf('airgap_dir', scope),
        remedy: `Name them as the release does: ${program}, ${program}-arm64, ${program}-armhf.`,
      });
    }
    return path ? { path, sha256: (await this.hashed(path)).sha256 } : undefined;
  }

  async extras(variables: Variables, scope: Scope, isServer: boolean): Promise<ExtraFile[]> {
    type Listed = {
      [Name in keyof Variables]-?: NonNullable<Variables[Name]> extends string[] ? Name : never;
    }[keyof Variables];
    const paths = (folder: 'files' | 'templates', name: Listed) =>
      (variables[name] ?? []).map((path) => this.find(folder, path, name, scope));
    const rendered = (place: ExtraFile['place'], name: Listed) =>
      paths('templates', name).map(async (path): Promise<ExtraFile> => {
        const content = { text: await renderFile(path, scope) };
        return {
          place,
          name: basename(path).replace(/\.(j2|hbs)$/, ''),
          restarts: place.endsWith('drop-ins'),
          content,
        };
      });
    const copied = (place: ExtraFile['place'], files: string[]) =>
      files.map(
        async (file): Promise<ExtraFile> => ({
          place,
          name: basename(file),
          restarts: place === 'images',
          content: await this.hashed(file),
        }),
      );
    const downloaded = (place: ExtraFile['place'], items: Download[] = []) =>
      items.map(({ url, filename }): ExtraFile => ({ place, name: filename, restarts: false, content: { url } }));
    const forServers = () => [
      ...this.generated,
      ...rendered('server drop-ins', 'k3s_server_config_yaml_d_files'),
      ...rendered('manifests', 'k3s_server_manifests_templates'),
      ...rendered('pod manifests', 'k3s_server_pod_manifests_templates'),
      ...copied('manifests', paths('files', 'k3s_manifests')),
      ...downloaded('manifests', variables.k3s_server_manifests_urls),
      ...downloaded('pod manifests', variables.k3s_server_pod_manifests_urls),
    ];
    return Promise.all([
      ...configFiles(variables),
      ...copied('images', [...paths('files', 'k3s_images'), ...this.inAirgapDir(variables, scope, IMAGE_ARCHIVE)]),
      ...rendered('agent drop-ins', 'k3s_agent_config_yaml_d_files'),
      ...(isServer ? forServers() : []),
    ]);
  }
}

/** Both may hold passwords, so neither is in the unit, which anyone can read. */
function configFiles({ k3s_registries = {}, k3s_service_env_vars = {} }: Variables): ExtraFile[] {
  const file = (name: string, text: string): ExtraFile => ({
    place: 'config',
    name,
    restarts: true,
    content: { text: `${MANAGED_LINE}\n${text}` },
  });
  const environment = Object.entries(k3s_service_env_vars).map(([name, value]) => environmentLine(name, String(value)));
  return [
    ...(Object.values(k3s_registries).some(Boolean) ? [file(REGISTRIES, toYaml(k3s_registries))] : []),
    ...(environment.length > 0 ? [file(SERVICE_ENVIRONMENT, environment.join(''))] : []),
  ];
}

export function unitLinesOf(variables: Variables): HostSettings['unitLines'] {
  const lines = (key: string, values: unknown) =>
    [values].flat().flatMap((value) => (typeof value === 'string' ? `${key}=${value}` : []));
  return {
    unit: [
      ...lines('Requires', variables.k3s_service_requires),
      ...lines('Wants', variables.k3s_service_wants),
      ...lines('Before', variables.k3s_service_before),
      ...lines('After', variables.k3s_service_after),
    ],
    service: [
      ...lines('EnvironmentFile', variables.k3s_service_env_file),
      ...lines('ExecStartPre', variables.k3s_service_exec_start_pre_vars),
      ...lines('CPUQuota', variables.k3s_service_cpu_limit),
      ...lines('MemoryMax', variables.k3s_service_memory_limit),
    ],
  };
}
