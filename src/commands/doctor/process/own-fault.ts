import { platformFact } from '../../../diagnose/facts/host';
import { knownTooLowBytes } from '../../../diagnose/rules/permissions/address-space-limit';
import { closedAmong } from '../../../diagnose/rules/permissions/closed-node';
import { machineOf } from '../../../machine';
import type { Finding } from '../../../snapshot/finding';
import { known } from '../../../snapshot/reading';
import type { RunningProcess } from '../../../snapshot/running-process';
import type { Snapshot } from '../../../snapshot/schema';

/** What stopped the probes, if they have it from us and the process does not. Then their failure says nothing of it. */
export function ownFault(
  { section, unlikeOurs, ourAddressSpaceLimit }: RunningProcess,
  snapshot: Snapshot,
  findings: Finding[],
): string | undefined {
  const errors = findings.filter(({ severity }) => severity === 'error').map(({ id }) => id);
  if (errors.every((id) => id.startsWith('process-'))) return undefined;
  const machine = machineOf(snapshot);
  // Under a very low limit a probe can fail in any way, even before it has read the limit.
  const bytes = (platformFact(machine, 'addressSpaceLimit') ?? known(ourAddressSpaceLimit))?.softBytes;
  const isLimited = bytes && (bytes <= knownTooLowBytes || errors.includes('address-space-limit'));
  if (isLimited && bytes !== known(section.addressSpaceLimit)?.softBytes) return 'ulimit -v';
  const node = closedAmong(platformFact(machine, 'nodes') ?? []);
  const stoppedBy = {
    cgroup: node?.access === 'blocked',
    groups: node?.modeAllows === false && !closedAmong(section.nodes),
    'security label': node?.access === 'denied' && node.modeAllows,
    sandbox: errors.includes('sandbox-blocks-cuinit'),
  };
  return Object.entries(stoppedBy).find(([name, stops]) => stops && unlikeOurs.includes(name))?.[0];
}
