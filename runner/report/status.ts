import type { ClusterStatus, Finding, Row } from '../cluster/status/model.ts';
import { daysUntil } from '../cluster/status/upkeep.ts';
import { indent, linesOf, paint, printable } from './text.ts';

const NONE = '-';
const UNKNOWN = '?';
const HEADINGS = ['HOST', 'ROLE', 'STATE', 'SERVICE', 'NODE', 'ETCD', 'VERSION', 'DRIFT', 'CERTS'];

function nodeWord({ node, state }: Row, { api }: ClusterStatus): string {
  if (!node) return api || state === 'empty' ? NONE : UNKNOWN;
  if (!node.ready) return 'NotReady';
  return !node.initialized ? 'Tainted' : node.cordoned ? 'Cordoned' : 'Ready';
}

function memberWord({ member, role, state }: Row, { etcd }: ClusterStatus): string {
  if (!member) return role === 'server' && state === 'unknown' && !etcd?.voters ? UNKNOWN : NONE;
  if (member.learner) return 'learner';
  if (member.leader) return 'leader';
  return member.voting === null ? 'voter?' : member.voting ? 'voter' : 'down';
}

function cellsOf(row: Row, status: ClusterStatus): string[] {
  const { name, state, node, certificatesExpire } = row;
  const missing = state === 'unknown' || state === 'stranger' ? UNKNOWN : NONE;
  const days = certificatesExpire ? daysUntil(Date.parse(certificatesExpire), Date.parse(status.time)) : undefined;
  return [
    node && node.name !== name ? `${name} (${node.name})` : name,
    row.primary ? 'primary' : row.role,
    state,
    row.service ?? missing,
    nodeWord(row, status),
    memberWord(row, status),
    row.version ?? missing,
    row.drift ? 'yes' : state === 'member' ? 'no' : missing,
    days === undefined ? missing : days < 0 ? 'expired' : `${days}d`,
  ].map(printable);
}

function tableLines(status: ClusterStatus, columns: number): string[] {
  const rows = [HEADINGS, ...status.hosts.map((row) => cellsOf(row, status))];
  const widths = HEADINGS.map((_, at) => rows.reduce((widest, cells) => Math.max(widest, cells[at]?.length ?? 0), 0));
  const gap = widths.reduce((sum, width) => sum + width + 2, -2) > columns ? ' ' : '  ';
  const troubled = new Set(status.findings.flatMap(({ severity, hosts }) => (severity === 'problem' ? hosts : [])));
  return rows.map((cells, index) => {
    const line = cells
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join(gap)
      .trimEnd();
    const row = status.hosts[index - 1];
    return !row ? paint.bold(line) : troubled.has(row.name) ? paint.red(line) : line;
  });
}

function summaryLines({ datastore, ca, etcd }: ClusterStatus): string[] {
  if (!datastore || !ca) return [];
  const identity = `Identity   CA ${ca.slice(0, 12)}`;
  if (!etcd)
    return ['', `Datastore  ${datastore === 'external' ? 'external' : 'SQLite, tolerates 0 failures'}`, identity];
  const { version, voters, voting, failuresTolerated, clusterId } = etcd;
  const votes = voting === 0 ? 'no quorum' : `${voting} of ${voters ?? UNKNOWN} voters up`;
  const tolerance = `tolerates ${failuresTolerated} failure${failuresTolerated === 1 ? '' : 's'}`;
  const name = printable(version ? `etcd ${version}` : 'etcd');
  return ['', `Datastore  ${name}, ${votes}, ${tolerance}`, `${identity}, etcd cluster ${clusterId}`];
}

/** Breaks prose at spaces. An indented line is quoted from a log or a list, and stays whole. */
function wrapped(text: string, width: number): string[] {
  const piece = new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, 'g');
  return linesOf(text).flatMap((line) => (line.startsWith(' ') ? line : (line.match(piece) ?? [])));
}

function findingLines({ severity, cause, remedy, command, runOn }: Finding, columns: number): string[] {
  const [first = '', ...rest] = wrapped(`${severity}: ${cause}`, columns - 2);
  const advice = runOn ? remedy.replace(/:$/, ` (as root on ${runOn.replaceAll('$', '$$$$')}):`) : remedy;
  return [
    '',
    first.replace(/^\S+/, (label) => (severity === 'problem' ? paint.red.bold : paint.yellow)(label)),
    ...indent([...rest, ...wrapped(advice, columns - 2)], 2),
    // Never wrapped, so that it can be copied.
    ...(command ? indent([paint.bold(printable(command))]) : []),
  ];
}

function verdictLine({ cluster, healthy, findings }: ClusterStatus): string {
  const counts = (['problem', 'notice'] as const).flatMap((word) => {
    const count = findings.filter(({ severity }) => severity === word).length;
    return count === 0 ? [] : `${count} ${word}${count === 1 ? '' : 's'}`;
  });
  const verdict = healthy ? paint.green.bold('healthy') : paint.red.bold('unhealthy');
  return `${printable(cluster)} is ${verdict}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}.`;
}

export function statusLines(status: ClusterStatus, terminalColumns = 80): string[] {
  const columns = Math.min(Math.max(terminalColumns, 40), 120);
  const findings = status.findings.flatMap((finding) => findingLines(finding, columns));
  return [...tableLines(status, columns), ...summaryLines(status), ...findings, '', verdictLine(status)];
}

/** JSON itself escapes only the controls below the space. */
export function statusJson(status: ClusterStatus): string {
  const escaped = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(status, null, 2).replace(/[\x7f-\x9f\p{Bidi_Control}]/gu, escaped);
}
