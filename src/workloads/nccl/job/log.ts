import { shmTooSmall } from '../../../diagnose/rules/container/shm-too-small';
import { ncclRoutes } from '../../../snapshot/collectives';
import type { RankLog } from '../../../snapshot/schema';

const mostWarnings = 4;
const longestWarning = 300;

const retry = /NCCL INFO .*onnect.*retrying/;

const isWarning = (line: string) => line.includes(' NCCL WARN ') || retry.test(line);

function routeIn(line: string): string | undefined {
  if (line.includes('NCCL INFO NVLS comm ')) return 'NVLS';
  const transport = /NCCL INFO (?:Channel|CollNet) .* via (P2P|SHM|NET|COLLNET)\b/.exec(line)?.[1];
  return transport === 'NET' && line.includes('/GDRDMA') ? 'NET/GDRDMA' : transport;
}

async function clueIn(warnings: string[]): Promise<RankLog['clue']> {
  if (warnings.length === 0) return null;
  const { explain } = await import('../../../explain');
  const match = explain(warnings.join('\n'), { [shmTooSmall.id]: shmTooSmall.about }).find(
    ({ role }) => role !== 'noise',
  );
  if (!match) return null;
  const { name, role, meaning, actions } = match;
  // The log is already the one that NCCL_DEBUG=INFO gives.
  return { name, isCause: role === 'cause', meaning, actions: actions.filter((each) => !each.includes('NCCL_DEBUG')) };
}

/** `ofFailedStage` is the end of the log. A warning from before it is one that NCCL got past. */
export async function summarizeLog(whole: string, ofFailedStage: string): Promise<RankLog> {
  const lines = whole.split('\n');
  const routes = new Set(lines.map(routeIn));
  const messages = lines
    .filter(isWarning)
    .map((line) => line.replace(/^.*? NCCL (?:WARN|INFO) |(?<=retrying).*/g, '').slice(0, longestWarning));
  return {
    network: /NCCL INFO Using network (.{1,64})/.exec(whole)?.[1] ?? null,
    interface: /NCCL INFO Bootstrap ?: Using (?:\[0\])?([^\s:]{1,64})/.exec(whole)?.[1] ?? null,
    routes: ncclRoutes.filter((route) => routes.has(route)),
    warnings: [...new Set(messages)].slice(-mostWarnings),
    isRetrying: retry.test(ofFailedStage),
    clue: await clueIn(ofFailedStage.split('\n').filter(isWarning)),
  };
}
