import { clusterModules } from './cluster/catalogue.ts';
import { commandModules } from './commands/catalogue.ts';
import { controlModules } from './control/catalogue.ts';
import { factModules } from './facts/catalogue.ts';
import { fileModules } from './files/catalogue.ts';
import type { Catalogue } from './module.ts';
import { packageModules } from './packages/catalogue.ts';
import { systemModules } from './system/catalogue.ts';

/** Every module by its canonical name. Its arguments and its other names are in schemas/modules/NAME.json. */
export const catalogue: Catalogue = {
  ...fileModules,
  ...commandModules,
  ...controlModules,
  ...packageModules,
  ...systemModules,
  ...factModules,
  ...clusterModules,
};
