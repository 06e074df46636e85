import { dataPaths } from '../../../cluster/distributions/paths.ts';
import type { Distribution } from '../../../cluster/distributions/table.ts';
import type { Machine } from '../../../cluster/machine.ts';
import type { HostFacts } from '../../../cluster/model.ts';
import { resetEtcd, saveSnapshot, setDatastoreAside } from '../../../cluster/remote/datastore.ts';
import { caAt } from '../../../cluster/remote/endpoints.ts';
import { eraseData, eraseInstallation } from '../../../cluster/remote/erase.ts';
import { CurlEtcd } from '../../../cluster/remote/etcd.ts';
import { readHost, versionIn } from '../../../cluster/remote/facts.ts';
import { readFitness, tryPorts } from '../../../cluster/remote/fitness.ts';
import { initOf, serviceOf } from '../../../cluster/remote/init/table.ts';
import { adminKubeconfig, Kubectl } from '../../../cluster/remote/kubectl.ts';
import { reboot } from '../../../cluster/remote/reboot.ts';
import { mustRun } from '../../../cluster/remote/run.ts';
import { lockHolder, takeLock } from '../../../cluster/remote/run-lock.ts';
import { rotateCertificates } from '../../../cluster/remote/service.ts';
import {
  endPods,
  readMountPoints,
  releaseVip,
  removePodNetwork,
  unmountPods,
} from '../../../cluster/remote/teardown.ts';
import { exportDatastore, importDatastore } from '../../../cluster/remote/transfer.ts';
import { lines, type Script, sh } from '../../../connection/script.ts';
import { textContent } from '../../files/content.ts';
import { probeFile, relabel, writeSteps } from '../../files/write.ts';
import type { PlayContext } from '../../module.ts';

/** A host by its root shell, whatever `become` says. No command outlasts `timeoutSeconds` by much. */
export function shellMachine(
  play: PlayContext,
  host: string,
  distribution: Distribution,
  timeoutSeconds: number,
): Machine {
  const shell = play.rootShell(host);
  // A stop may take the init system's own 90 s, however short the user's deadline.
  const deadline = timeoutSeconds + 120;
  const run = async (what: string, script: Script) =>
    void (await mustRun(shell, what, { script, timeoutSeconds: deadline }));
  // The init system and the unit's name are known once the host has been read.
  let known: HostFacts | undefined;
  const service = () => serviceOf(distribution, known);
  return {
    async facts(settings, earlier) {
      known = await readHost(shell, distribution, settings, earlier);
      return known;
    },
    fitness: (dataDir) => readFitness(shell, dataDir),
    tryPorts: (endpoints) => tryPorts(shell, endpoints),
    service: () => service().readMoment(shell),
    log: (since) => service().readLog(shell, since),
    caAt: (url) => caAt(shell, url),
    versionOf: async (binary) =>
      versionIn((await shell.run({ script: sh`${binary} --version`, timeoutSeconds })).stdout.toString()),
    kubeconfig: (facts) =>
      mustRun(shell, `read the kubeconfig on ${host}`, {
        script: sh`cat ${adminKubeconfig(distribution, facts)}`,
        timeoutSeconds,
      }),
    etcd: ({ dataDir }, endpoint) =>
      new CurlEtcd(shell, dataDir, lines([sh`touch ${dataPaths(dataDir).tombstone}`, service().act('stop')]), endpoint),
    kubernetes: (facts) => new Kubectl(shell, distribution, facts),

    lockHolder: () => lockHolder(shell),
    lock: (owner) => takeLock(play.rootShell(host, 'lock'), owner),

    async writeFile(path, text, mode) {
      const file = await probeFile(shell, path, { diff: false });
      for (const step of writeSteps(file, textContent(text), { mode, parents: { mode: '0755' } })) {
        await mustRun(shell, step.summary, { ...step, timeoutSeconds: deadline });
      }
      // After a power cut, a server must not start with half of its config.
      await run(
        `flush ${path}`,
        path === service().file ? sh`sync ${path} && ${service().register}` : sh`sync ${path}`,
      );
    },
    removeFile: (path) => run(`delete ${path}`, sh`rm -f ${path}`),
    moveFile: (from, to) => run(`replace ${to}`, sh`sync ${from} && mv -f ${from} ${to} && { ${relabel(to)}; }`),
    linkTools: (folder, names) =>
      run(
        'make the links',
        sh`mkdir -p ${folder} && for name in ${names}; do ln -sf ${distribution.program} ${folder}/"$name" || exit; done`,
      ),
    systemctl: (verb) => run(`${verb} ${distribution.program}`, service().act(verb)),
    rotateCertificates: (facts) => run('rotate the certificates', rotateCertificates(distribution, facts)),
    reboot: (patience) => reboot(shell, initOf(known), () => play.reconnect(host), patience),
    saveSnapshot: (facts, name) => run(`save a snapshot on ${host}`, saveSnapshot(distribution, facts, name)),
    setDatastoreAside: (facts, how) => run('set the datastore aside', setDatastoreAside(facts, how)),
    resetEtcd: (facts) => run('reset etcd', resetEtcd(distribution, facts, timeoutSeconds)),
    exportDatastore: (facts, to) => exportDatastore(shell, distribution, facts, to, deadline),
    importDatastore: (facts, backup) => importDatastore(shell, distribution, facts, backup, timeoutSeconds),
    endPods: (patience) => endPods(shell, distribution, service(), patience),
    async removePodNetwork(vip) {
      await unmountPods(shell, distribution);
      await removePodNetwork(shell);
      if (vip) await releaseVip(shell, vip);
    },
    eraseData: async (facts, purge) =>
      run('delete the data', eraseData(distribution, facts, await readMountPoints(shell), purge)),
    eraseInstallation: (facts) => run('delete the installation', eraseInstallation(distribution, facts)),
  };
}
