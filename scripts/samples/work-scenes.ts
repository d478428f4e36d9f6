// Scenes for the pages about work on a GPU: a wrapped program, a load or a live view.
import { installMachine } from '../../test/fake/install';
import { a40x10 } from '../../test/fake/machines';
import type { Scenes } from './scenes';

export const workScenes: Scenes = {
  'fake-a40s': () => installMachine(a40x10()),
};
