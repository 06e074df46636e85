/** The guard that is to find nothing. harness/bundle.ts makes each guard ask. */
export const guardSwitch: { off?: string } = {};
