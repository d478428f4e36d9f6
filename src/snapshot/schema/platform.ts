import * as v from 'valibot';
import { count, deviceList, flag, reading, text } from './reading';

export const deviceNode = v.object({
  /** The node's path below /dev. */
  name: text,
  /** The permission bits. */
  mode: count,
  uid: count,
  gid: count,
  /** Null where it is no character device. */
  major: v.nullable(count),
  /** Whether its owner, group and mode let this process read and write. */
  modeAllows: flag,
  /** The kernel's answer: `denied` is EACCES (the mode, or SELinux), `blocked` is EPERM (the device cgroup). */
  access: reading(v.picklist(['allowed', 'denied', 'blocked'])),
});

/** Null means that there is no limit. */
export const limit = v.object({ softBytes: v.nullable(count), hardBytes: v.nullable(count) });

/** What surrounds this process: its loader, limits, permissions and container. */
export const platformSection = v.object({
  /** The dynamic loader that runs Node, and so the probes. */
  loader: reading(v.picklist(['glibc', 'musl', 'nix'])),
  /** Known only before 2.34, when the library's file was named for it. */
  glibcVersion: v.optional(reading(text)),
  /** The files in /etc/ld.so.conf.d that name a CUDA compat folder. */
  compatLoaderFiles: reading(v.pipe(v.array(text), v.maxLength(16))),
  /** Whether WSL's library folder has libdxcore.so. Known only where that folder has a libcuda. */
  hasDxcore: v.optional(reading(flag)),
  isRoot: reading(flag),
  addressSpaceLimit: reading(limit),
  /** The nodes that CUDA opens. */
  nodes: reading(deviceList(deviceNode)),
  /** The major number that the kernel gave nvidia-uvm at this boot. */
  uvmMajor: reading(count),
  selinuxEnforcing: reading(flag),
  hasSeccompFilter: reading(flag),
  /** Two things that cuInit does and sandboxes forbid. */
  mayNameThreads: reading(flag),
  mayReadDriverProc: reading(flag),
  mpsControl: reading(v.object({ path: text, belongsToThisUser: flag })),
  sharedMemory: reading(v.object({ totalBytes: count, freeBytes: count })),
  /** The CUDA release that the container's image declares in NVIDIA_REQUIRE_CUDA. */
  imageCuda: reading(text),
  /** Whether WSL's driver store shows libnvdxgdmal.so.1. */
  hasWslDmaLibrary: reading(flag),
  /** The Docker daemon, where one is installed. */
  docker: reading(v.object({ isSnap: flag, hasNvidiaHook: flag })),
});

export type PlatformSection = v.InferOutput<typeof platformSection>;
export type NodeAccess = v.InferOutput<typeof deviceNode>;
