import { STAND_IN } from './k3s-download.ts';
import { labSetting } from './paths.ts';
import { outputOf, run } from './run.ts';

export type K3sUnderTest = {
  kind: 'stand-in' | 'real';
  distribution: 'k3s' | 'k8e';
  binary: string;
  version: string;
  description: string;
};

const STAND_IN_VERSION = 'v1.34.3+k3s1';

/** The program that cluster tests install on their hosts. */
export async function k3sUnderTest(): Promise<K3sUnderTest> {
  const binary = labSetting('K3S');
  if (binary === STAND_IN) {
    const { buildStandIn } = await import('../../stand-in/build.ts');
    return {
      kind: 'stand-in',
      distribution: 'k3s',
      binary: await buildStandIn(STAND_IN_VERSION),
      version: STAND_IN_VERSION,
      description: `a stand-in for k3s ${STAND_IN_VERSION}, on real etcd and Kubernetes`,
    };
  }
  const banner = outputOf(await run([binary, '--version']), `${binary} --version`);
  const [, name, version] = banner.match(/(\S+) version (v\S+)/) ?? [];
  if (!version) throw new Error(`${binary} is neither k3s nor k8e: its --version says "${banner}"`);
  // The line starts with the file's name, which can be anything; the version's suffix is the build's own.
  const distribution = /k8e/.test(version.split('+')[1] ?? name) ? 'k8e' : 'k3s';
  return { kind: 'real', distribution, binary, version, description: `real ${distribution} ${version}` };
}
