import { rule } from '../../rule';

const advice = 'Start a container with a GPU. In a systemd unit, set PrivateDevices=no';

export const processLacksDeviceNodes = rule({
  id: 'process-lacks-device-nodes',
  severity: 'warning',
  step: 'device-nodes',
  topic: 'process',
  about: {
    meaning: "The process that --pid names has a /dev of its own, without NVIDIA's device nodes.",
    causes: ['Its container was given no GPU.', 'Its service has PrivateDevices=yes.'],
    actions: [`${advice}.`],
  },
  detect({ snapshot: { system } }) {
    if (!system.process?.lacksDeviceNodes) return undefined;
    return {
      title: `Process ${system.process.pid} sees no GPU in its /dev`,
      evidence: ['/dev/nvidiactl exists here, and not there'],
      fix: [{ text: advice }],
    };
  },
});
