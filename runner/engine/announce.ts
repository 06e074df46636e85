import type { Node, RoleUse, Task } from '../playbook/tree.ts';
import { enter, enterRole, type Frame } from './frame.ts';
import type { Batch } from './state.ts';

/** The tasks that need no include to be found, rescues aside, each with the frame around it. */
export function* staticTasks(nodes: readonly Node[], frame: Frame): Generator<[Task, Frame]> {
  for (const node of nodes) {
    if (node.kind === 'role') yield* staticTasks(node.role.tasks, enterRole(frame, node));
    else if (node.kind !== 'block') yield [node, frame];
    else yield* staticTasks([...node.tasks, ...node.always], enter(frame, node));
  }
}

export function addHandlers(batch: Batch, handlers: readonly Node[], frame: Frame): void {
  for (const [handler, home] of staticTasks(handlers, { ...frame, everyTag: true })) {
    batch.handlers.add(handler, home);
  }
}

function expose({ exposed }: Batch, { role }: RoleUse): void {
  for (const part of ['defaults', 'vars'] as const) {
    for (const [name, value] of role[part].toReversed().flatMap((layer) => [...layer])) exposed[part].set(name, value);
  }
}

/** Makes the handlers of the roles among these nodes known to the play, and their variables if they are `public`. */
export function announceRoles(batch: Batch, nodes: readonly Node[], frame: Frame, isPublic: boolean): void {
  for (const node of nodes) {
    if (node.kind === 'block') {
      announceRoles(batch, [...node.tasks, ...node.rescue, ...node.always], enter(frame, node), isPublic);
    } else if (node.kind === 'role') {
      const inside = enterRole(frame, node);
      const shown = node.public ?? isPublic;
      announceRoles(batch, node.role.tasks, inside, shown);
      addHandlers(batch, node.role.handlers, inside);
      if (shown) expose(batch, node);
      batch.exposed.roles.set(node.role, node.origin);
    }
  }
}
