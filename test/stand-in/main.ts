import { writeFileSync } from 'node:fs';
import { runAgent } from './agent/run.ts';
import { readSettings } from './config/settings.ts';
import { runSnapshotCommand } from './etcd/snapshot-command.ts';
import { runCertificateCommand } from './server/certificate-command.ts';
import { runServer } from './server/run.ts';
import { fatal, shutDown } from './system/children.ts';
import { log, unsupported } from './system/log.ts';

const SERVICES = { server: runServer, agent: runAgent };

async function main(words) {
  // This flag may also come before the command.
  const [command, ...args] = words[0] === '--debug' ? [...words.slice(1), words[0]] : words;
  if (command === 'etcd-snapshot') return runSnapshotCommand(args);
  if (command === 'certificate') return runCertificateCommand(args);
  if (!Object.hasOwn(SERVICES, command)) throw unsupported(`the command "${command ?? 'help'}"`);

  process.title = `${process.argv[1]} ${command}`;
  writeFileSync('/proc/self/comm', `k3s-${command}`);
  // Being told to stop is an error too, so `systemctl stop` leaves the unit failed.
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => shutDown(1));
  await SERVICES[command](readSettings(command, args, process.env, log.warning));
}

// As in k3s, a failure of any part ends the whole process.
process.on('uncaughtException', (error) => fatal(error.message));
main(process.argv.slice(2));
