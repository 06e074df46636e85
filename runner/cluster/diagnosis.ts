interface Symptom {
  pattern: RegExp;
  cause: string;
  /** No amount of waiting cures it. */
  fatal?: boolean;
}

export const NO_QUORUM =
  'Its etcd has no quorum. Ports 2379 and 2380 must be open between the servers; if most of them are gone for good, use recover.yml.';

export const OLD_PASSWORD = 'The cluster remembers another machine by this name.';

export const UNINITIALIZED =
  'its Node keeps the "uninitialized" taint, so no pod can run there: the cloud controller is disabled, yet kubelet-arg has cloud-provider=external. Install your own cloud controller, or take that argument out.';

/** What k3s logs when it cannot start, the most telling first. */
const SYMPTOMS: Symptom[] = [
  {
    pattern: /flag provided but not defined|Incorrect Usage|unknown flag: |invalid (boolean )?value .* for /,
    cause: 'A key or value in k3s_server or k3s_agent is wrong.',
    fatal: true,
  },
  {
    pattern: /critical configuration (value )?mismatch/,
    cause: "A setting that must be the same on all servers differs in this one's k3s_server.",
    fatal: true,
  },
  {
    pattern: /encrypted with different token|token CA hash does not match/,
    cause: "Its token is not this cluster's.",
    fatal: true,
  },
  { pattern: /was removed from etcd/, cause: 'It was removed from etcd while it was down.', fatal: true },
  { pattern: /duplicate node name found/, cause: 'etcd still has a member from its earlier life.', fatal: true },
  {
    pattern: /slice bounds out of range \[:-1\]/,
    cause: 'An earlier attempt left a nameless learner in etcd, most likely since port 2380 is blocked.',
    fatal: true,
  },
  { pattern: /waiting for removal of .*uninitialized/i, cause: `It waits because ${UNINITIALIZED}` },
  { pattern: /no space left on device|database space exceeded/, cause: "Its disk, or etcd's quota, is full." },
  {
    pattern: /certificate has expired or is not yet valid/,
    cause: 'Its clock is wrong, or a certificate has expired.',
  },
  { pattern: /Node password rejected/, cause: OLD_PASSWORD },
  { pattern: /not a member of the etcd cluster/, cause: 'Its address is not the one that etcd knows it by.' },
  {
    pattern: /failed to find (memory|cpu|cpuset) cgroup/i,
    cause: 'The kernel has a cgroup switched off.',
    fatal: true,
  },
  { pattern: /address already in use/, cause: 'Another program holds one of its ports.' },
  { pattern: /failed to get CA certs/, cause: 'It cannot reach the server that it joins.' },
  {
    pattern: /Waiting for other members|too many learner|unhealthy cluster/,
    cause: 'etcd takes no new member, because one is down or still joining.',
  },
  {
    pattern: /Failed to test (data store|etcd) connection|no leader|Waiting for etcd|request timed out|lost leader/i,
    cause: NO_QUORUM,
  },
];

const SHOWN_LINES = 6;
const SHOWN_WIDTH = 400;

/** The likely cause of a service's trouble, with the lines of its log that show it. `otherwise` is for a log that shows none. */
export function diagnose(log: string, otherwise?: string): { fatal: boolean; text: string } {
  const lines = log.split('\n').filter(Boolean);
  const symptom = SYMPTOMS.find(({ pattern }) => pattern.test(log));
  const complaints = lines.filter((line) => (symptom?.pattern ?? /level=(fatal|error)|^[EF]\d{4} |panic:/).test(line));
  const shown = [...new Set(complaints.length > 0 ? complaints : lines)].slice(symptom ? -1 : -SHOWN_LINES);
  const evidence = shown.map((line) => `\n  ${line.slice(0, SHOWN_WIDTH)}`).join('');
  const text = [symptom?.cause ?? otherwise, evidence ? `Its log says:${evidence}` : 'Its log is empty.']
    .filter(Boolean)
    .join(' ');
  return { fatal: symptom?.fatal === true, text };
}
