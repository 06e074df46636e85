import { resolve } from 'node:path';

/** Where other people's roles are. None of them is part of this project, so their tests are skipped without it. */
export const ROLES = process.env.BATON_ROLES && resolve(process.env.BATON_ROLES);
