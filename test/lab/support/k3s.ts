import { STAND_IN } from './k3s-download.ts';
import { KUBERNETES_VERSIONS, labSetting } from './paths.ts';
import { outputOf, run } from './run.ts';

export type K3sUnderTest = {
  kind: 'stand-in' | 'real';
  distribution: 'k3s' | 'k8e';
  binary: string;
  version: string;
  description: string;
};

/** The stand-in that runs the lab's Kubernetes of this minor, and reports that version. */
export async function standInOfMinor(minor: 32 | 33 | 34): Promise<{ version: string; binary: string }> {
  const { buildStandIn } = await import('../../stand-in/build.ts');
  const version = `v${KUBERNETES_VERSIONS[minor]}+k3s1`;
  return { version, binary: await buildStandIn(version) };
}

/** The program that cluster tests install on their hosts. */
export async function k3sUnderTest(binary = labSetting('K3S')): Promise<K3sUnderTest> {
  if (binary === STAND_IN) {
    const standIn = await standInOfMinor(34);
    const description = `a stand-in for k3s ${standIn.version}, on real etcd and Kubernetes`;
    return { kind: 'stand-in', distribution: 'k3s', ...standIn, description };
  }
  const banner = outputOf(await run([binary, '--version']), `${binary} --version`);
  const [, name, version] = banner.match(/(\S+) version (v\S+)/) ?? [];
  if (!version) throw new Error(`${binary} is neither k3s nor k8e: its --version says "${banner}"`);
  // The line starts with the file's name, which can be anything; the version's suffix is the build's own.
  const distribution = /k8e/.test(version.split('+')[1] ?? name) ? 'k8e' : 'k3s';
  return { kind: 'real', distribution, binary, version, description: `real ${distribution} ${version}` };
}
