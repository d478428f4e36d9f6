import * as v from 'valibot';
import { count, text } from '../../snapshot/schema/reading';

/** What both `libs --pid` and `doctor --pid` say of the process. Its command line may hold secrets, and is left out. */
export const processIdentity = v.object({ pid: count, name: text, uid: count });

export type ProcessIdentity = v.InferOutput<typeof processIdentity>;
