import { type Script, sh } from '../../../connection/script.ts';
import { flags } from '../names.ts';

export interface DnfOptions {
  enablerepo: string[];
  disablerepo: string[];
  enable_plugin: string[];
  disable_plugin: string[];
  exclude: string[];
  disable_excludes?: string;
  conf_file?: string;
  installroot: string;
  releasever?: string;
  disable_gpg_check: boolean;
  skip_broken: boolean;
  security: boolean;
  bugfix: boolean;
  sslverify: boolean;
  validate_certs: boolean;
  install_weak_deps: boolean;
  allowerasing: boolean;
  nobest?: boolean;
  best?: boolean;
  cacheonly: boolean;
}

/** For the program in `$m`. Flags follow the verb, and only those that it takes: dnf5 is strict about both. */
export function dnfCommand(verb: string, options: DnfOptions): Script {
  const each = (flag: string, values: (string | undefined)[]) =>
    values.filter(Boolean).map((value) => `${flag}=${value}`);
  const best = options.nobest === undefined ? options.best : !options.nobest;
  const installs = verb === 'install' || verb === 'upgrade';
  const updates = verb === 'upgrade' || verb === 'check-update';
  const words = [
    ...each('--config', [options.conf_file]),
    ...each('--installroot', [options.installroot === '/' ? '' : options.installroot]),
    ...each('--releasever', [options.releasever]),
    ...each('--disablerepo', options.disablerepo),
    ...each('--enablerepo', options.enablerepo),
    ...each('--disableplugin', options.disable_plugin),
    ...each('--enableplugin', options.enable_plugin),
    ...each('--exclude', options.exclude),
    ...each('--setopt=disable_excludes', [options.disable_excludes]),
    ...each('--setopt=best', [best?.toString()]),
    ...flags({
      '--setopt=exit_on_lock=true': true,
      '--nogpgcheck': options.disable_gpg_check,
      // dnf alone would take a file or a URL unsigned.
      '--setopt=localpkg_gpgcheck=true': installs && !options.disable_gpg_check,
      '--setopt=sslverify=false': !(options.sslverify && options.validate_certs),
      '--setopt=install_weak_deps=false': !options.install_weak_deps,
      '--cacheonly': options.cacheonly,
      '--skip-broken': verb === 'install' && options.skip_broken,
      '--allowerasing': installs && options.allowerasing,
      '--security': updates && options.security,
      '--bugfix': updates && options.bugfix,
    }),
  ];
  return sh`LC_ALL=C.UTF-8 "$m" ${verb} ${words}`;
}
