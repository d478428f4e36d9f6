// Scenes for the pages about what a machine has: its GPUs, libraries and packages.
import { installMachine } from '../../test/fake/install';
import { h100 } from '../../test/fake/machines';
import type { Scenes } from './scenes';

export const machineScenes: Scenes = {
  'fake-h100': () => installMachine(h100()),
};
