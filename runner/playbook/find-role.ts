import { basename, delimiter, dirname, join, resolve } from 'node:path';
import type { Position } from '../source/errors.ts';
import { shippedPath } from '../source/shipped.ts';
import { didYouMean } from '../source/suggest.ts';
import { collectionOf, inCollection } from './collections.ts';
import { expandHome, kindOf, namesIn } from './search.ts';
import { MissingError, type Site } from './site.ts';
import type { RoleFolder } from './tree.ts';

const USUAL_PATHS = ['~/.ansible/roles', '/usr/share/ansible/roles', '/etc/ansible/roles'];
const PARTS = ['tasks', 'defaults', 'vars', 'handlers', 'meta', 'library'];

const isRole = (path: string) => PARTS.some((part) => kindOf(join(path, part)) === 'folder');

function roleFolders({ play, role }: Site): string[] {
  const shipped = shippedPath('roles');
  const siblings = role ? [dirname(role.path)] : [];
  const usual = (play.rolesPath ?? process.env.ANSIBLE_ROLES_PATH?.split(delimiter) ?? USUAL_PATHS).map(expandHome);
  // Baton's own playbooks and roles mean Baton's roles, whatever else is installed under the same names.
  const ours = siblings.includes(shipped) || (!role && play.folder === shippedPath('playbooks')) ? [shipped] : [];
  return [...new Set([...ours, join(play.folder, 'roles'), ...usual, ...siblings, play.folder, shipped])];
}

export function findRole(name: string, site: Site, position: Position): RoleFolder {
  if (name === 'xanmanning.k3s') {
    const text = "xanmanning.k3s runs Baton's own role k3s. To run the original, give the path of its folder.";
    site.play.notice(text, position);
    return { name: 'k3s', path: shippedPath('roles', 'k3s') };
  }
  const { play, collections } = site;
  const collected = [name, ...collections.map((collection) => `${collection}.${name}`)]
    .map((fullName) => inCollection(fullName, 'roles', play.folder, play))
    .find((path) => path !== undefined && kindOf(path) === 'folder');
  if (collected) return { name: basename(collected), path: collected, collection: collectionOf(collected) };

  const folders = [...roleFolders(site), ...(name.includes('/') ? [process.cwd()] : [])];
  const path = folders.map((folder) => resolve(folder, expandHome(name))).find(isRole);
  if (path !== undefined) return { name: basename(path), path };

  const installed = folders.flatMap((folder) => namesIn(folder).filter((each) => isRole(join(folder, each))));
  throw new MissingError(`Cannot find the role "${name}". Looked in ${folders.join(', ')}.`, {
    position,
    remedy: didYouMean(name, installed) ?? (name.includes('.') ? 'Install it with ansible-galaxy.' : undefined),
  });
}

export const fullNameOf = ({ name, collection }: RoleFolder) => (collection ? `${collection}.${name}` : name);
