import type { Catalogue } from '../module.ts';

export const packageModules: Catalogue = {
  package: async () => (await import('./package.ts')).packageModule,
  package_facts: async () => (await import('./package-facts.ts')).packageFacts,
  apt: async () => (await import('./apt/apt.ts')).apt,
  apt_repository: async () => (await import('./apt/repository.ts')).aptRepository,
  deb822_repository: async () => (await import('./apt/deb822.ts')).deb822Repository,
  apt_key: async () => (await import('./keys/apt-key.ts')).aptKey,
  dpkg_selections: async () => (await import('./apt/selections.ts')).dpkgSelections,
  dnf: async () => (await import('./rpm/dnf.ts')).dnf,
  yum_repository: async () => (await import('./rpm/yum-repository.ts')).yumRepository,
  rpm_key: async () => (await import('./keys/rpm-key.ts')).rpmKey,
  zypper: async () => (await import('./rpm/zypper.ts')).zypper,
  zypper_repository: async () => (await import('./rpm/zypper-repository.ts')).zypperRepository,
  pacman: async () => (await import('./pacman.ts')).pacman,
  apk: async () => (await import('./apk.ts')).apk,
  pip: async () => (await import('./pip.ts')).pip,
};
