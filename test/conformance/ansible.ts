// Runs one of Ansible's commands with no network: `npm run -s ansible -- ansible-doc copy`. See docs/conformance.md.
import { runToEnd } from '../lab/support/in-lab.ts';
import { inAnsibleRoot } from './support/ansible-root.ts';

// npm moves to the project's folder, and says where it came from.
if (process.env.npm_lifecycle_event === 'ansible') process.chdir(process.env.INIT_CWD);
process.exitCode = await runToEnd(inAnsibleRoot(process.argv.slice(2)), process.env);
