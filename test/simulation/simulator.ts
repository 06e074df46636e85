// The entry point of the bundle that harness/bundle.ts builds. Only through that does Baton run on the model.
export { ownCluster } from './checks/truth.ts';
export { parseCommand } from './harness/command.ts';
export { guardSwitch } from './harness/guard-switch.ts';
export { counts, settle, takeBeat } from './harness/scene.ts';
export { happen, violationIn } from './history/history.ts';
export { attempt, checkSecondRun, finish } from './history/operator.ts';
export { search } from './history/search.ts';
export { sceneOf } from './history/start.ts';
