import { hostFact, type Machine } from '../../../machine';
import type { NodeAccess } from '../../../snapshot/schema';
import { platformFact, schedulerOf } from '../../facts/host';
import { requestGpuFromScheduler } from '../../fixes';
import { type Remedy, rule } from '../../rule';
import { closedNode, describeNode } from './closed-node';

interface Refusal {
  title: string;
  reason: string;
  fix: Remedy[];
}

function byCgroup(machine: Machine): Refusal {
  const text = hostFact(machine, 'container')
    ? 'Start the container again, and request the GPU for it'
    : 'Allow the NVIDIA devices for this service or session (DeviceAllow in systemd)';
  return {
    title: 'A cgroup keeps this process from the GPU',
    reason: 'Its cgroup refuses it (EPERM)',
    fix: [{ text }],
  };
}

function joinGroup(machine: Machine, { gid, mode }: NodeAccess): Remedy {
  // Root's group opens far more than the GPU.
  if (gid === 0 || (mode & 0o060) !== 0o060) {
    return { text: 'Open the nodes to their users: see NVreg_DeviceFileMode in /etc/modprobe.d, and the udev rules' };
  }
  const { process } = machine.snapshot.system;
  switch (hostFact(machine, 'container')) {
    case 'kubernetes':
      return { text: `Add ${gid} to securityContext.supplementalGroups of the pod` };
    case 'podman':
      return { text: 'Join that group on the host, and start the container again with --group-add keep-groups' };
    case 'docker':
      return { text: `Start the container again with --group-add ${gid}` };
    default:
      if (!process) return { text: 'Join the group, and log in again', command: `sudo usermod -aG ${gid} "$USER"` };
      return {
        text: "Add the process's user to the group, and restart the service or the login that it came from",
        command: `sudo usermod -aG ${gid} "$(id -nu ${process.uid})"`,
      };
  }
}

function byMode(machine: Machine, node: NodeAccess): Refusal {
  return {
    title: "This user may not open the GPU's device nodes",
    reason: 'That does not let this user read and write it',
    fix: [joinGroup(machine, node)],
  };
}

function byPolicy(machine: Machine): Refusal {
  const isContainer = Boolean(hostFact(machine, 'container'));
  const isEnforcing = platformFact(machine, 'selinuxEnforcing');
  const allowDevices = {
    text: 'On a host with SELinux, let containers use devices',
    command: 'sudo setsebool -P container_use_devices 1',
  };
  return {
    title: `${isEnforcing ? 'SELinux' : 'A security policy'} likely denies the GPU's device nodes`,
    reason: `The mode allows this user, and the kernel still refuses${isEnforcing ? '; SELinux is enforcing' : ''}`,
    fix: [isContainer ? allowDevices : { text: 'Look for the denial in the audit log, and have the policy allow it' }],
  };
}

export const deviceNodePermission = rule({
  id: 'device-node-permission',
  severity: 'error',
  step: 'device-nodes',
  dependsOn: ['cuda', 'nvml'],
  about: {
    meaning: 'The device nodes exist, but this process may not open them.',
    causes: [
      'They belong to a group, often "video", that the user is not in.',
      'SELinux denies them to the container.',
      'A cgroup closes them, as in a job that requested no GPU.',
    ],
    actions: [
      'Join the group and log in again, or pass its number to Docker with --group-add.',
      'In a job, request a GPU.',
    ],
  },
  detect(machine, explained) {
    const closed = closedNode(machine, explained);
    if (!closed) return undefined;
    const { node, symptom, explains } = closed;
    const { title, reason, fix } =
      node.access === 'blocked' ? byCgroup(machine) : node.modeAllows ? byPolicy(machine) : byMode(machine, node);
    return {
      title,
      evidence: [symptom, describeNode(node), reason],
      fix: schedulerOf(machine)
        ? [...requestGpuFromScheduler(machine), { text: "If the job has one, tell the cluster's administrators" }]
        : fix,
      explains,
    };
  },
});
