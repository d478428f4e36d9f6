import * as v from 'valibot';
import { processIdentity } from '../../inspection/process/schema';
import { librariesSection, pythonSection } from '../../snapshot/schema/libraries';
import { fileState } from '../../snapshot/schema/process';
import { flag, reading } from '../../snapshot/schema/reading';

const libsData = v.object({
  process: v.optional(processIdentity),
  python: reading(pythonSection),
  libraries: reading(
    v.array(
      v.object({ ...librariesSection.entries.copies.item.entries, selected: flag, state: v.optional(fileState) }),
    ),
  ),
  unreadableFolders: reading(librariesSection.entries.unreadableFolders),
});

export const documents = { libs: [libsData] };

export type LibsData = v.InferOutput<typeof libsData>;
