import type { Labels, Metric } from '../render/prometheus';
import { type Answer, isYes } from './answer';

const metric = (name: string, help: string, labels: Labels, value = 1): Metric => ({ name, help, labels, value });

/** What every answer gives Prometheus, and then the command's own metrics. */
export function metricsOf(answer: Answer): Metric[] {
  const { status, source, findings, checks = [] } = answer;
  const time = source ? Date.parse(source.createdAt) : Date.now();
  return [
    metric('timestamp_seconds', 'When these metrics were made.', {}, time / 1000),
    // The want of a GPU is a yes only where the command says so itself, as under --allow-no-gpu.
    metric('ok', 'Whether the answer is a yes.', {}, Number(answer.ok ?? (isYes(answer) && status !== 'no-gpu'))),
    metric('status', 'The status, as in the JSON.', { status, source: source?.kind }),
    ...findings.flatMap(({ id, severity, deviceUuids, ignored, causedBy }) =>
      (deviceUuids.length > 0 ? deviceUuids : [undefined]).map((uuid) =>
        metric('finding', 'A finding that holds now.', {
          uuid,
          id,
          severity,
          caused_by: causedBy,
          ignored: ignored && 'true',
        }),
      ),
    ),
    ...checks
      .filter((check) => check.status !== 'skipped')
      .map(({ name, status: outcome }) =>
        metric('step_passed', 'Whether a step or a requirement passed.', { step: name }, Number(outcome !== 'fail')),
      ),
    ...(answer.metrics?.() ?? []),
  ];
}
