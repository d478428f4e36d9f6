import { printable } from './text';

/** A label that is undefined or empty is left out, which to Prometheus is the same. */
export type Labels = Record<string, string | number | null | undefined>;

/** One series and its value. */
export interface Metric {
  /** Without the prefix. A counter's name ends in `_total`, and no other does. */
  name: string;
  help: string;
  labels: Labels;
  value: number;
}

function labelText(labels: Labels): string {
  return Object.entries(labels)
    .filter(([, value]) => (value ?? '') !== '')
    .map(([name, value]) => `${name}="${printable(String(value)).replace(/["\\]/g, '\\$&')}"`)
    .join(',');
}

/**
 * The text format, with no timestamps, which node_exporter refuses. It also refuses a series that comes twice, even in
 * two files, so each names its command.
 */
export function renderPrometheus(command: string, metrics: Metric[]): string {
  const families = new Map<string, { help: string; series: Map<string, number> }>();
  for (const { name, help, labels, value } of metrics) {
    const family = families.get(name) ?? { help, series: new Map<string, number>() };
    families.set(name, family);
    const key = labelText({ ...labels, command });
    if (Number.isFinite(value) && !family.series.has(key)) family.series.set(key, value);
  }
  return [...families]
    .flatMap(([name, { help, series }]) => [
      `# HELP cuda_inspect_${name} ${help}\n`,
      `# TYPE cuda_inspect_${name} ${name.endsWith('_total') ? 'counter' : 'gauge'}\n`,
      ...[...series].map(([labels, value]) => `cuda_inspect_${name}{${labels}} ${value}\n`),
    ])
    .join('');
}
