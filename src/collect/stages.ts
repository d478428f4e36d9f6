import { describeFault } from '../snapshot/fault';
import type { Stage } from '../snapshot/probe-protocol';
import { isKnown, notCollected, type Reading, reasonOf, unavailable } from '../snapshot/reading';
import { ProbeProcess } from './probe-process';
import type { ProbeSettings } from './runner';

/** The exports of a workload's probe/index.ts. Each is a stage, whose argument and result cross as JSON. */
export type Stages = Record<string, (probe: never, argument: never) => unknown>;

/** Runs a stage by its name. The types of the argument and of the result are those of the probe's function. */
export type RunStage<S extends Stages> = <Name extends keyof S & string>(
  name: Name,
  argument: Parameters<S[Name]>[1],
) => Promise<Reading<Awaited<ReturnType<S[Name]>>>>;

/** Runs stages one after another in one probe, each under the whole timeout. A stage that goes wrong costs only itself. */
export class StageRunner {
  private probe: ProbeProcess | undefined;

  constructor(readonly settings: ProbeSettings) {}

  /** A runner with a probe of its own, for stages that run side by side. Whoever asks for it ends its process. */
  another(): StageRunner {
    return new StageRunner(this.settings);
  }

  /** The process for the next stage. It may be lent to an inspection first. */
  get process(): ProbeProcess {
    if (!this.probe?.isAlive) this.probe = new ProbeProcess();
    return this.probe;
  }

  stagesOf<S extends Stages>(workload: string): RunStage<S> {
    return (name, argument) => this.run({ workload, name, argument });
  }

  /** A hang or a crash is a reading that names the call. */
  private async run<T>(stage: Stage): Promise<Reading<T>> {
    const { overrides, timeoutSeconds } = this.settings;
    let outcome: Reading<T> = notCollected;
    const failure = await this.process.ask(
      { tasks: [{ section: 'stage', stage }], firstDevice: 0, overrides },
      {
        deadline: AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000)),
        timeoutSeconds,
        value: (_, value: Reading<T>) => {
          outcome = value;
        },
      },
    );
    if (failure) outcome = unavailable(failure.kind, describeFault({ probe: 'driver', ...failure }));
    // Some errors stick to the context, and would fail every later stage.
    if (!isKnown(outcome) && reasonOf(outcome) !== 'not-supported') await this.endProcess();
    return outcome;
  }

  /** Frees every context and all memory of the stages so far. */
  async endProcess(): Promise<void> {
    await this.probe?.end();
  }
}
