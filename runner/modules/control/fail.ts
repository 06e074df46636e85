import type { Json } from '../../source/value.ts';
import type { ShellModule } from '../module.ts';
import { messageText } from './message.ts';

export const fail: ShellModule<{ msg: Json }, undefined> = {
  probe: async () => undefined,
  decide: ({ msg }) => ({
    steps: [],
    result: { msg },
    failure: messageText(msg) || 'The task failed as it was told to.',
  }),
};
