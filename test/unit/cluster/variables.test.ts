import { expect, test } from 'vitest';
import { readVariables } from '../../../runner/cluster/variables/read.ts';
import { layered } from '../../../runner/playbook/layers.ts';
import { parseYaml } from '../../../runner/source/yaml.ts';
import { pageWithTable } from '../../../scripts/variables-table.ts';

const fallback = { file: 'role.yml', line: 1, column: 1 };
const read = (yaml, isAgent = false) =>
  readVariables(layered([parseYaml(yaml, 'vars.yml')]), { lenient: false, isAgent, fallback });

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
  expect(read(K3S_ANSIBLE, true).k3s_agent).toEqual({ 'node-label': 'x=y' });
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
  ['k3s_config_file: /opt/k3s.yaml', /does not support the variable k3s_config_file/],
  ['k3s_build_cluster: false', /k3s_build_cluster/],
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
