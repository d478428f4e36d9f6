import fc from 'fast-check';
import { beforeEach } from 'vitest';
import { allowReuse } from './reuse';

fc.configureGlobal({ seed: 20_261_225, numRuns: 200 });

// The other tiers start every process as a user's shell does.
beforeEach(({ task }) =>
  allowReuse(!task.file.name.startsWith('test/real/') && !task.tags?.some((tag) => ['slow', 'fresh'].includes(tag))),
);
