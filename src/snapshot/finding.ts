export type Severity = 'error' | 'warning' | 'info';

export interface Fix {
  text: string;
  /** For the user to paste. We never run it. */
  command?: string | undefined;
  /** True only if the change was tried in a child process and CUDA then worked. */
  verified?: boolean | undefined;
}

export interface Finding {
  id: string;
  severity: Severity;
  /** The rung of `doctor`'s ladder that it is about. */
  step: string;
  /** The id of the finding that this one follows from. */
  causedBy?: string;
  title: string;
  deviceUuids: string[];
  evidence: string[];
  fix: Fix[];
  /** Named in --ignore, and so without effect on the exit code. */
  ignored?: true | undefined;
}

/** What names no GPU is about the whole machine, and so about each. */
export function concerns(
  { deviceUuids = [] }: { deviceUuids?: readonly unknown[] | undefined },
  uuid: unknown,
): boolean {
  return deviceUuids.length === 0 || deviceUuids.includes(uuid);
}
