/** What the text of /proc/PID/cgroup tells of where a process was started. Null means that it names none. */
export function placementIn(groups: string): { container: string | null; slurmJob: string | null } {
  // Docker, containerd, CRI-O and Podman all name the group after the id. Of nested ones the last is the innermost.
  const id = groups.match(/(?<=[/:-])[\da-f]{64}(?![\da-f])/g)?.at(-1);
  return {
    container: id?.slice(0, 12) ?? /\/lxc(?:\.payload\.|\/)([^/\n]+)/.exec(groups)?.[1] ?? null,
    slurmJob: /slurm[^\n]*?\/job_(\d+)/.exec(groups)?.[1] ?? null,
  };
}
