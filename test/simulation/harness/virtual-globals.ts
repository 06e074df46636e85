// esbuild puts these in the place of the globals of the same names, in the bundle alone.
export { clearInterval, now as 'Date.now', setInterval } from './clock.ts';
