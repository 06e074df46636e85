import { lines, type Script, sh } from '../../connection/script.ts';

export interface ManagerOptions {
  allow_downgrade: boolean;
  enablerepo?: string[];
  disablerepo?: string[];
}

/** What differs between package managers. Names of packages follow `install`, `upgrade` and `remove`. */
export interface Manager {
  /** Prints a line for each of the packages that it knows: its state, then each way to name it, with tabs between. */
  query(names: string[]): Script;
  /** Succeeds if the index that is on disk holds a newer version of any of them. */
  isOutdated(names: string[]): Script;
  /** Prints everything that is installed, with its version. */
  list: Script;
  refresh: Script;
  install: Script;
  /** Installs what is missing too. */
  upgrade(names: string[]): Script;
  remove: Script;
}

const DPKG_FORMAT = sh`'\${db:Status-Status}\t\${Package}\t\${Package}=\${Version}\t\${Package}:\${Architecture}\n'`;

/** For a test that takes one name, in `$n`. */
function queryEach(isInstalled: Script): Manager['query'] {
  return (names) =>
    sh`for n in ${names}; do if ${isInstalled} >/dev/null; then printf 'installed\t%s\n' "$n"; fi; done`;
}

function queryDpkg(names: string[]): Script {
  const files = names.filter((name) => name.endsWith('.deb'));
  const named = names.filter((name) => !files.includes(name)).map((name) => name.replace(/=.*/, ''));
  const isFileInstalled = sh`f=$(dpkg-deb -W --showformat '\${Package} \${Version}' "$n") &&
[ "$(dpkg-query -W -f '\${db:Status-Status} \${Package} \${Version}' -- "\${f% *}")" = "installed $f" ]`;
  return lines([
    named.length > 0 && sh`dpkg-query -W -f ${DPKG_FORMAT} -- ${named}`,
    files.length > 0 && queryEach(isFileInstalled)(files),
  ]);
}

function apt({ allow_downgrade }: ManagerOptions): Manager {
  // Without Pattern-Only, a name that apt does not know is taken for a regular expression.
  const get = sh`DEBIAN_FRONTEND=noninteractive LC_ALL=C apt-get -q -y -o APT::Cmd::Pattern-Only=true -o DPkg::Lock::Timeout=60`;
  const keepConfiguration = sh`-o Dpkg::Options::=--force-confdef -o Dpkg::Options::=--force-confold`;
  const install = sh`${get} ${keepConfiguration} ${allow_downgrade ? ['--allow-downgrades'] : []} install`;
  const writeNoCache = sh`-o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= -o Dir::Log::Planner=`;
  return {
    query: queryDpkg,
    isOutdated: (names) => sh`${get} -s ${writeNoCache} install ${names} | grep -q ^Inst`,
    list: sh`dpkg-query -W -f ${DPKG_FORMAT}`,
    // The folder's time is the age of the index, and an update that finds nothing new may leave it alone.
    refresh: sh`${get} update && touch /var/lib/apt/lists`,
    install,
    upgrade: (names) => sh`${install} ${names}`,
    remove: sh`${get} remove`,
  };
}

const RPM = { query: queryEach(sh`rpm -q -- "$n"`), list: sh`rpm -qa` };

function dnf(program: string, { enablerepo = [], disablerepo = [] }: ManagerOptions): Manager {
  const repositories = [
    ...disablerepo.map((id) => `--disablerepo=${id}`),
    ...enablerepo.map((id) => `--enablerepo=${id}`),
  ];
  const run = sh`${program} -q -y ${repositories}`;
  return {
    ...RPM,
    isOutdated: (names) => sh`${run} -C check-update ${names} >/dev/null; [ $? = 100 ]`,
    refresh: sh`${run} clean expire-cache && ${run} makecache`,
    install: sh`${run} install`,
    upgrade: (names) => sh`${run} install ${names} && ${run} upgrade ${names}`,
    remove: sh`${run} remove`,
  };
}

function zypper({ allow_downgrade }: ManagerOptions): Manager {
  const install = sh`zypper -n -q install ${allow_downgrade ? ['--oldpackage'] : []}`;
  return {
    ...RPM,
    isOutdated: (names) =>
      sh`zypper -n -x --no-refresh list-updates | grep -qF ${names.flatMap((name) => ['-e', ` name="${name}"`])}`,
    refresh: sh`zypper -n -q refresh`,
    install,
    upgrade: (names) => sh`${install} ${names}`,
    remove: sh`zypper -n -q remove`,
  };
}

const APK: Manager = {
  query: queryEach(sh`apk info -e "$n"`),
  isOutdated: (names) => sh`apk --no-network version ${names} | grep -q '<'`,
  list: sh`apk info -v`,
  refresh: sh`apk update`,
  install: sh`apk add`,
  upgrade: (names) => sh`apk add --upgrade ${names}`,
  remove: sh`apk del`,
};

const PACMAN: Manager = {
  query: queryEach(sh`pacman -Q -- "$n"`),
  isOutdated: (names) => sh`pacman -Qu -- ${names} | grep -q .`,
  list: sh`pacman -Q`,
  refresh: sh`pacman -Sy --noconfirm`,
  install: sh`pacman -S --noconfirm --needed`,
  upgrade: (names) => sh`pacman -S --noconfirm --needed ${names}`,
  remove: sh`pacman -R --noconfirm`,
};

export function managers(options: ManagerOptions): Map<string, Manager> {
  return new Map([
    ['apt', apt(options)],
    ...['dnf', 'dnf5', 'yum'].map((program) => [program, dnf(program, options)] as const),
    ['zypper', zypper(options)],
    ['apk', APK],
    ['pacman', PACMAN],
  ]);
}
