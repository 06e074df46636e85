import { X509Certificate } from 'node:crypto';
import { fileSection } from './sections.ts';

export interface Certificate {
  path: string;
  authority: boolean;
  /** In milliseconds. */
  expires: number;
}

/** The first of a chain is the file's own. A file that is being written holds none. */
export function certificateIn(path: string, text: string): Certificate | undefined {
  try {
    const { ca, validTo } = new X509Certificate(text);
    return { path, authority: ca, expires: Date.parse(validTo) };
  } catch {
    return undefined;
  }
}

/** Well inside the 90 days in which every release renews a certificate at a start, so one restart is enough. */
const DUE_MILLISECONDS = 60 * 86_400_000;

/** One of each group that is issued together. */
const samples = (dataDir: string) => [
  ...['client-admin', 'serving-kube-apiserver', 'etcd/client'].map((name) => `${dataDir}/server/tls/${name}.crt`),
  `${dataDir}/agent/client-kubelet.crt`,
];

export const renewalSections = (dataDir: string) => samples(dataDir).map((path) => fileSection(path, path));

export const isRenewalDue = (dataDir: string, sections: ReadonlyMap<string, string>) =>
  samples(dataDir).some(
    (path) => (certificateIn(path, sections.get(path) ?? '')?.expires ?? Infinity) < Date.now() + DUE_MILLISECONDS,
  );
