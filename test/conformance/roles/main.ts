// `main.ts [FILTER...]` runs other people's roles from the folder that BATON_ROLES names. See docs/conformance.md.
import { inLab } from '../../lab/support/in-lab.ts';
import { packageLayer } from '../../lab/support/prepare.ts';
import { fetchAnsible, PYTHON } from '../support/ansible-root.ts';
import { ROLES } from './folder.ts';
import { fetchMirror } from './mirror.ts';

if (ROLES) {
  fetchAnsible();
  packageLayer(PYTHON);
  fetchMirror();
}
process.exitCode = await inLab(['vitest', 'run', '--project', 'roles', ...process.argv.slice(2)]);
