import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { unixTime } from '../system/files.ts';

function list(folder) {
  const files = readdirSync(folder).filter((name) => !name.endsWith('.part'));
  return files
    .map((name) => {
      const { size, mtime } = statSync(`${folder}/${name}`);
      return { name, location: `file://${folder}/${name}`, size, created: mtime.toISOString().replace(/\.\d+/, '') };
    })
    .sort((one, other) => one.created.localeCompare(other.created));
}

function remove(folder, names) {
  const present = list(folder).map(({ name }) => name);
  const deleted = names.map((name) => basename(name)).filter((name) => present.includes(name));
  for (const name of deleted) rmSync(`${folder}/${name}`);
  return { deleted };
}

/** The server's side of `k3s etcd-snapshot`. */
export function snapshotService({ dir, node, etcd, settings }) {
  let saving = false;

  async function save(folder, base) {
    if (saving) throw new Error('snapshot save already in progress');
    saving = true;
    const name = `${base}-${node.name}-${unixTime()}`;
    try {
      await etcd.etcdctl(['snapshot', 'save', `${folder}/${name}`]);
    } finally {
      saving = false;
    }
    return { saved: [name] };
  }

  return ({ operation, folder: asked, base, names, retention }) => {
    const folder = asked || settings['etcd-snapshot-dir'] || `${dir}/db/snapshots`;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (operation === 'save') return save(folder, base);
    if (operation === 'list') return { listed: list(folder) };
    if (operation === 'delete') return remove(folder, names);
    const prunable = list(folder).flatMap(({ name }) => (name.startsWith(base) ? [name] : []));
    return remove(folder, prunable.slice(0, -retention));
  };
}
