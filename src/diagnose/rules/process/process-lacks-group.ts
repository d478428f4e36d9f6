import { rule } from '../../rule';
import { closedAmong, describeNode } from '../permissions/closed-node';

const advice = 'Restart what started it from a new login. In a systemd unit, set SupplementaryGroups=';

export const processLacksGroup = rule({
  id: 'process-lacks-group',
  severity: 'error',
  step: 'device-nodes',
  topic: 'process',
  dependsOn: ['device-node-permission'],
  about: {
    meaning: 'The groups of the process that --pid names do not let it open the device nodes.',
    causes: ['It was started before its user joined their group.'],
    actions: [`${advice}.`],
  },
  detect({ snapshot: { system } }, explained) {
    const node = closedAmong(system.process?.nodes ?? []);
    if (!system.process || !node || node.modeAllows || explained.has('device-node-permission')) return undefined;
    return {
      title: `Process ${system.process.pid} may not open the GPU's device nodes`,
      evidence: [describeNode(node), 'A process keeps the groups that it started with'],
      fix: [{ text: `${advice}${node.gid}` }],
    };
  },
});
