import { quote, sh } from '../../../connection/script.ts';
import { setupPaths } from '../../distributions/paths.ts';
import type { Distribution } from '../../distributions/table.ts';
import { MANAGED_LINE } from '../../files/config.ts';
import { readUnit } from '../../files/foreign-unit.ts';
import {
  modifiedAt,
  modifiedSection,
  propertiesOf,
  readSections,
  section,
  textSections,
  wordsOf,
} from '../sections.ts';
import { type FoundUnit, type Init, LOG_LINES, type Service } from './init.ts';

function service(distribution: Distribution, name: string): Service {
  const { unit: file, stamp } = setupPaths(distribution, name);
  return {
    file,
    mode: '0644',
    template: { name: 'k3s.service.hbs', head: MANAGED_LINE },
    userLines: ({ unitLines }) => unitLines,
    register: sh`systemctl daemon-reload`,
    remove: sh`systemctl reset-failed ${name} 2>/dev/null
      rm -f ${file} && systemctl daemon-reload`,
    act(verb) {
      if (verb === 'disable' || verb === 'stop') {
        return sh`[ "$(systemctl show -p LoadState ${name})" = LoadState=not-found ] || systemctl --quiet ${verb} ${name}`;
      }
      // Without --no-block, systemctl waits for as long as k3s does, which can be for ever.
      return sh`systemctl daemon-reload && systemctl --quiet --no-block ${verb} ${name}`;
    },
    mainPid: sh`systemctl show --value -p MainPID ${name}`,
    cgroup: `/system\\.slice/${name}\\.service`,
    async readMoment(shell) {
      const sections = await readSections(shell, [
        section('unit', sh`systemctl show -p ActiveState,SubState ${name}`),
        section('now', sh`date +%s`),
        section('started', sh`date -d "$(systemctl show --value -p ExecMainStartTimestamp ${name})" +%s`),
        modifiedSection('stamped', stamp),
      ]);
      const { ActiveState = 'unknown', SubState } = propertiesOf(sections.get('unit'));
      return {
        state: ActiveState,
        crashed: SubState === 'auto-restart',
        now: Number(sections.get('now')),
        // The stamp is the more exact, but another installer's unit writes none.
        startedAt: Math.max(Number(sections.get('started')) || 0, modifiedAt(sections.get('stamped'))),
      };
    },
    async readLog(shell, since) {
      const script = sh`journalctl --no-pager --quiet --output cat --lines ${LOG_LINES} --unit ${name} --since @${since}`;
      return (await readSections(shell, [section('log', script)])).get('log') ?? '';
    },
    restartCommand: `systemctl restart --no-block ${name}`,
  };
}

function unitIn(distribution: Distribution, block: string, texts: Map<string, string>): FoundUnit[] {
  const { Id = '', LoadState, ActiveState, UnitFileState, FragmentPath = '', DropInPaths } = propertiesOf(block);
  if (LoadState !== 'loaded') return [];
  const text = texts.get(FragmentPath) ?? '';
  const environment = Array.from(block.matchAll(/^EnvironmentFiles=(\S+)/gm), ([, path = '']) => path);
  const environmentFiles = new Map(
    environment.flatMap((path) => (texts.has(path) ? [[path, texts.get(path) ?? '']] : [])),
  );
  const dropIns = wordsOf(DropInPaths).map((path) => texts.get(path) ?? '');
  const name = Id.replace(/\.service$/, '');
  const { unit: file } = setupPaths(distribution, name);
  // Where /lib leads to /usr/lib, systemd may name either.
  const inPlace = FragmentPath.replace(/^\/usr/, '') === file.replace(/^\/usr/, '');
  if (inPlace) texts.set(file, text);
  return [
    {
      name,
      label: Id,
      state: ActiveState ?? 'inactive',
      enabled: UnitFileState === 'enabled',
      managed: text.startsWith(MANAGED_LINE),
      read: inPlace ? readUnit(distribution, { unit: text, dropIns, environmentFiles }) : undefined,
    },
  ];
}

export const systemd: Init = {
  service,
  survey: (names) => sh`${section('missing init', sh`command -v systemctl >/dev/null || echo systemctl`)}
    ${section('units', sh`systemctl show -p Id,LoadState,ActiveState,UnitFileState,FragmentPath,DropInPaths,EnvironmentFiles ${names}`)}
    ${textSections(sh`$(systemctl show --value -p FragmentPath,DropInPaths,EnvironmentFiles ${names})`)}`,
  unitsIn: (distribution, sections, texts) =>
    (sections.get('units') ?? '').split('\n\n').flatMap((block) => unitIn(distribution, block, texts)),
  removalCommand: (label) =>
    `systemctl disable --now ${quote(label)} && rm "$(systemctl show --value -p FragmentPath ${quote(label)})" && systemctl daemon-reload`,
  reboot: sh`systemd-run --quiet --on-active=1 --timer-property=AccuracySec=100ms systemctl reboot`,
};
