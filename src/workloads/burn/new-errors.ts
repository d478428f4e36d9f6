import { plural } from '../../diagnose/evidence';
import { explainXid } from '../../explain/meanings/xid';
import { isKnown, known } from '../../snapshot/reading';
import { isFault } from './causes';
import type { Burnt } from './measurements';

/** The Xids that count against a device. Where others ran on the same GPU, a program's fault need not be ours. */
export function xidsAgainst({ newXids, wasShared, wasJoined, gpu }: Burnt): number[] {
  const hadOthers = wasShared || wasJoined || gpu.instances.length > 0;
  return (known(newXids) ?? []).filter((code) => !hadOthers || explainXid(code)?.culprit !== 'program');
}

/** The errors that came while a device was loaded. Undefined if there were none, or if it was left alone. */
export function newErrorsText(device: Burnt): string | undefined {
  if (!device.loads.some(({ outcome }) => isKnown(outcome) || isFault(outcome))) return undefined;
  const { corrected = 0, uncorrected = 0 } = known(device.newEccErrors) ?? {};
  const parts = [
    uncorrected > 0 && plural(uncorrected, 'uncorrected ECC error'),
    corrected > 0 && plural(corrected, 'corrected ECC error'),
    ...xidsAgainst(device).map((code) => `Xid ${code}`),
  ];
  return parts.filter(Boolean).join(', ') || undefined;
}
