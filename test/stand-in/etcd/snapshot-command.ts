import { readSettings } from '../config/settings.ts';
import { trustServer } from '../config/token.ts';
import { readIfPresent } from '../system/files.ts';
import { log, unsupported, wrap } from '../system/log.ts';

const OPERATIONS = { save: 'save', ls: 'list', list: 'list', l: 'list', delete: 'delete', prune: 'prune' };

function printTable(snapshots) {
  const rows = [['Name', 'Location', 'Size', 'Created'], ...snapshots.map((row) => Object.values(row).map(String))];
  const width = (column) => Math.max(...rows.map((row) => row[column].length));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => cell.padEnd(width(column)))
        .join(' ')
        .trimEnd(),
    );
}

/** `k3s etcd-snapshot`, which only asks the running server. */
export async function runSnapshotCommand([verb, ...args]) {
  const operation = OPERATIONS[verb];
  if (!operation) throw unsupported(`etcd-snapshot ${verb}`);
  const settings = readSettings('etcd-snapshot', args, process.env, log.warning);
  if (settings.output) throw unsupported('etcd-snapshot --output');
  const tokenFile = `${settings['data-dir']}/server/token`;
  const token = settings['etcd-token'] || readIfPresent(tokenFile)?.trim();
  if (!token) throw new Error(`open ${tokenFile}: no such file or directory`);

  const server = await trustServer(settings['etcd-server'], token);
  const json = {
    operation,
    folder: settings['etcd-snapshot-dir'],
    base: settings.name || 'on-demand',
    names: settings.operands,
    retention: Number(settings['etcd-snapshot-retention'] ?? 5),
  };
  const answer = await server
    .call('/db/snapshot', { as: 'server', json, timeoutMs: 120_000 })
    .catch(wrap('see server log for details'));
  const { saved = [], deleted = [], listed } = JSON.parse(answer);
  for (const name of saved) log.info(`Snapshot ${name} saved.`);
  for (const name of deleted) log.info(`Snapshot ${name} deleted.`);
  if (listed) printTable(listed);
}
