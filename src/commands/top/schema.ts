import * as v from 'valibot';
import { described, gpuIdentity, gpuMemory, instanceIdentity, memoryFigures, texts } from '../../machine/schema-parts';
import { gpuActivity, gpuProcess } from '../../snapshot/schema/nvml';
import { count, flag, measure, reading, text } from '../../snapshot/schema/reading';
import { noteIds } from './notes';

const figure = reading(measure);
const activity = described(reading(gpuActivity), 'Means over `seconds`, from the GPM counters of Hopper and later.');
const notes = described(
  v.array(v.object({ id: v.picklist(noteIds), text })),
  'What the figures mean, where it is clear.',
);

const device = v.object({
  ...gpuIdentity,
  stale: described(flag, 'The GPU or the driver does not answer, so each figure is null.'),
  readAt: described(v.nullable(text), 'When it last answered.'),
  activity,
  utilization: described(
    v.object({ gpuPercent: figure, memoryPercent: figure }),
    'The share of the time in which any kernel ran, and in which memory was accessed.',
  ),
  memory: v.object(gpuMemory),
  temperatureCelsius: figure,
  power: v.object({ drawWatts: figure, limitWatts: figure }),
  clocks: v.object({ smMegahertz: figure, maxSmMegahertz: figure }),
  throttleReasons: reading(texts),
  processCount: reading(count),
  xidCount: described(reading(count), 'Since top began.'),
  notes,
  migInstances: v.array(v.object({ ...instanceIdentity, activity, memory: v.object(memoryFigures), notes })),
});

const ofDevice = { deviceUuid: reading(text), nvmlIndex: reading(count) };

const event = v.object({
  time: described(text, 'That of the sample which brought it.'),
  kind: v.picklist(['xid']),
  ...ofDevice,
  code: count,
  meaning: v.nullable(text),
  culprit: v.nullable(text),
});

const topData = v.object({
  time: text,
  devices: v.array(device),
  processes: v.array(v.object({ ...ofDevice, ...gpuProcess.entries })),
  events: described(v.array(event), 'Those since the last document.'),
});

export const documents = { top: [topData] };

export type TopData = v.InferOutput<typeof topData>;
export type DeviceRecord = TopData['devices'][number];
export type XidEvent = TopData['events'][number];
