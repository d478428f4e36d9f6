import { peerVerdict } from '../diagnose/peer-verdict';
import { usableDevices } from '../gpus/cuda-devices';
import { asSentence } from '../render/text';
import { verifiedPeersView } from '../views/peers';
import { judge } from './examine';
import type { CommonOptions } from './options';
import { copyBetweenPeers, peersPlan } from './peer-proof';
import { printVerdict } from './proof-verdict';
import { proofPlan, proofTopics, prove } from './proofs';
import { styleOf } from './streams';
import { withOnly } from './with-only';

export async function verifyPeers(options: CommonOptions): Promise<number> {
  const plan = { ...proofPlan, ...peersPlan };
  const snapshot = withOnly(await prove('peerCopies', plan, options, copyBetweenPeers), { peers: true });
  const examination = judge(snapshot, plan, proofTopics, options);
  const { ok: passes, decided, summary } = peerVerdict(snapshot, usableDevices(examination.gpus, snapshot));
  const { width } = styleOf(process.stdout, options);
  return printVerdict(
    examination,
    {
      command: 'peers',
      passes,
      isDecided: decided,
      view: (ok, reservations) =>
        verifiedPeersView(examination, width, ok, [asSentence(summary), ...reservations].join(' ')),
    },
    options,
  );
}
