import type { LabHost } from './hosts.ts';

/** What a real k3s or k8e needs to run pods in the lab, where no image can be pulled and no limit raised. */
export async function prepareForRealBinary(host: LabHost, distribution: string, dataDir: string) {
  await host.sh(`install -D -m 644 /opt/stand-in/images/busybox.tar ${dataDir}/agent/images/busybox.tar`);
  if (distribution !== 'k8e') return;
  const write = (path: string, stdin: string) => host.sh(`mkdir -p "$(dirname ${path})" && cat >${path}`, { stdin });

  // k8e brings no pod network.
  const ipam = { type: 'host-local', subnet: `10.42.${host.address.split('.')[3]}.0/24` };
  const plugins = [{ type: 'bridge', bridge: 'cni0', isGateway: true, ipam }];
  await host.sh('mkdir -p /opt/cni && ln -sfn /opt/stand-in/cni /opt/cni/bin');
  await write('/etc/cni/net.d/10-lab.conflist', JSON.stringify({ cniVersion: '0.4.0', name: 'lab', plugins }));
  await write(
    `${dataDir}/agent/etc/containerd/config.toml.tmpl`,
    `[plugins.cri]
      restrict_oom_score_adj = true
      sandbox_image = "lab.test/busybox:1"
    [plugins.cri.containerd.runtimes.runc]
      runtime_type = "io.containerd.runc.v2"\n`,
  );
}
