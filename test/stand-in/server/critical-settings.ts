const MUST_MATCH = [
  'cluster-cidr',
  'cluster-dns',
  'cluster-domain',
  'disable-cloud-controller',
  'disable-helm-controller',
  'disable-network-policy',
  'egress-selector-mode',
  'embedded-registry',
  'flannel-backend',
  'flannel-external-ip',
  'flannel-ipv6-masq',
  'secrets-encryption',
  'secrets-encryption-provider',
  'service-cidr',
  'supervisor-metrics',
];

/** What all servers must agree on. Agents take their share of it from a server. */
export const criticalSettings = (settings) => ({
  ...Object.fromEntries(MUST_MATCH.map((name) => [name, settings[name]])),
  'disable-service-lb': settings.disable.includes('servicelb'),
});

export const mismatches = (ours, theirs) =>
  Object.keys(ours).filter((name) => String(ours[name]) !== String(theirs[name]));
