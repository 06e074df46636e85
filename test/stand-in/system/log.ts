const at = (level) => (message) => {
  const time = new Date().toISOString().replace(/\.\d+/, '');
  process.stderr.write(`time="${time}" level=${level} msg=${JSON.stringify(message)}\n`);
};

/** Lines in the format of logrus, which k3s logs with. */
export const log = { info: at('info'), warning: at('warning'), error: at('error'), fatal: at('fatal') };

export const unsupported = (what) => new Error(`the stand-in does not do ${what}`);

/** For `catch`: puts `context` before the message, as Go wraps its errors. */
export const wrap = (context) => (error) => {
  throw new Error(`${context}: ${error.message}`);
};
