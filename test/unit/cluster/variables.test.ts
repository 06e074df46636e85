import { expect, test } from 'vitest';
import { readVariables } from '../../../runner/cluster/variables/read.ts';
import { layered } from '../../../runner/playbook/layers.ts';
import { parseYaml } from '../../../runner/source/yaml.ts';
import { pageWithTable } from '../../../scripts/variables-table.ts';

const fallback = { file: 'role.yml', line: 1, column: 1 };
const read = (yaml, group = '') =>
  readVariables(layered([parseYaml(yaml, 'vars.yml')]), {
    lenient: false,
    isInGroup: (name) => name === group,
    fallback,
  });

const K3S_ANSIBLE = `
k3s_version: v1.31.12+k3s1
token: changeme
api_endpoint: 192.0.2.1
extra_server_args: --disable traefik --disable=servicelb --secrets-encryption --tls-san "a b"
server_config_yaml: "disable: [local-storage]"
extra_agent_args: --node-label x=y
extra_service_envs: ["A=b=c"]
`;

test("k3s-ansible's variables become ours, and its agents' settings reach no server", () => {
  expect(read(K3S_ANSIBLE)).toMatchObject({
    k3s_release_version: 'v1.31.12+k3s1',
    k3s_control_token: 'changeme',
    k3s_registration_address: '192.0.2.1',
    k3s_server: { disable: ['local-storage', 'traefik', 'servicelb'], 'secrets-encryption': true, 'tls-san': 'a b' },
    k3s_service_env_vars: { A: 'b=c' },
  });
  expect(read(K3S_ANSIBLE).k3s_agent).toEqual({});
  expect(read(K3S_ANSIBLE, 'agent').k3s_agent).toEqual({ 'node-label': 'x=y' });
});

test.each([
  { named: '', group: 'master', server: true },
  { named: '', group: 'node', server: false },
  { named: 'server_group: brains', group: 'brains', server: true },
  { named: 'server_group: brains', group: 'server', server: undefined },
  { named: 'agent_group: hands', group: 'hands', server: false },
  { named: 'k3s_control_node: false', group: 'server', server: false },
])('with "$named", a host of $group is a server: $server', ({ named, group, server }) => {
  expect(read(`${K3S_ANSIBLE}${named}`, group).k3s_control_node).toBe(server);
});

test("the install script's environment has the effect that it would have had", () => {
  const yaml = `extra_install_envs:
    { INSTALL_K3S_BIN_DIR: /opt/bin, INSTALL_K3S_SKIP_SELINUX_RPM: 'true', K3S_KUBECONFIG_MODE: '644', K3S_NODE_NAME: n, https_proxy: p }`;
  expect(read(yaml, 'server')).toMatchObject({
    k3s_install_dir: '/opt/bin',
    k3s_server: { 'write-kubeconfig-mode': '644', 'node-name': 'n' },
    k3s_service_env_vars: { https_proxy: 'p' },
  });
  expect(read(yaml, 'agent').k3s_agent).toEqual({ 'node-name': 'n' });
});

test("a playbook's own variable called token or kubeconfig is left alone", () => {
  const variables = read('token: for-something-else\nkubeconfig: ~/.kube/config');
  expect([variables.k3s_control_token, variables.k3s_kubeconfig]).toEqual([undefined, undefined]);
});

test("xanmanning.k3s's defaults, written out, ask for nothing", () => {
  const variables = read(`
    k3s_release_version: false
    k3s_config_file: /etc/rancher/k3s/config.yaml
    k3s_registries: { mirrors: null, configs: null }
    k3s_service_env_file: false
    k3s_service_exec_start_pre_vars: {}
    k3s_build_cluster: "true"`);
  expect(variables).toMatchObject({ k3s_state: 'installed', k3s_server: {}, k3s_agent: {} });
});

test.each([
  ['k3s_config_file: k3s.yaml', /k3s_config_file/],
  ['k3s_config_yaml_d_dir: /opt/drop-ins', /k3s would not read k3s_config_yaml_d_dir/],
  ['systemd_dir: /opt/units', /k3s_systemd_unit_dir/],
  ['extra_install_envs: { INSTALL_K3S_NAME: other }', /work of INSTALL_K3S_NAME/],
  ['k3s_server: { cluster-init: true }', /cannot set "cluster-init"/],
  ['k3s_service_after: ["a\\nExecStart=/bin/evil"]', /k3s_service_after/],
  ['k3s_server_manifests_urls: [{ url: "https://x", filename: ../x }]', /filename/],
])('%s is bad input, with its place', (yaml, message) => {
  expect(() => read(yaml)).toThrow(
    expect.objectContaining({
      message: expect.stringMatching(message),
      position: expect.objectContaining({ file: 'vars.yml' }),
    }),
  );
});

test('the docs list every variable as the schema has it', () => {
  const { present, wanted } = pageWithTable();
  expect(present, 'Run: npx tsx scripts/variables-table.ts').toBe(wanted);
});
