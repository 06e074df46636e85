export const VERSION = 'v1.34.3+k3s1';
export const OLD_VERSION = 'v1.33.4+k3s1';
export const STEPPING_STONE = 'v1.33.7+k3s3';
/** Its binary does not run. */
export const BROKEN_VERSION = 'v1.34.9+k3s1';

export const minorOf = (version = '') => Number(version.split('.')[1]);

export const etcdIn = (version = '') => ({ [OLD_VERSION]: '3.5.21', [STEPPING_STONE]: '3.5.26' })[version] ?? '3.6.6';
