import { driverCudaOf, driverVersionOf } from '../../diagnose/driver-versions';
import { briefProperties, properties } from '../../machine/properties';
import { note } from '../../render/blocks';
import type { Subject, View } from '../../render/view';
import { isKnown, known } from '../../snapshot/reading';
import { detailBlocks } from './details';
import { type GpuRecord, recordOf } from './record';
import { deviceTable } from './table';

const columnsOf = (rows: typeof properties) => rows.flatMap(({ key, columns }) => columns ?? key);

export const devicesColumns = columnsOf(briefProperties);
export const detailedColumns = columnsOf(properties);

/** `WDDM`, or where the GPUs differ `WDDM on nvml:0, TCC on nvml:1 and nvml:2`. */
function driverModelsOf(devices: GpuRecord[]): string {
  const models = [...new Set(devices.flatMap(({ driverModel }) => known(driverModel) ?? []))];
  if (devices.every(({ driverModel }) => driverModel === models[0])) return models.join();
  const gpusWith = (model: string) =>
    devices.filter(({ driverModel }) => driverModel === model).map(({ nvmlIndex }) => `nvml:${known(nvmlIndex)}`);
  return models.map((model) => `${model} on ${gpusWith(model).join(' and ')}`).join(', ');
}

function view({ machine, gpus }: Subject, isDetailed: boolean): View {
  const { snapshot } = machine;
  const listed = gpus.map((gpu) => ({ gpu, record: recordOf(gpu, snapshot, isDetailed) }));
  const devices = listed.map(({ record }) => record);
  const details = isDetailed ? listed.flatMap(({ gpu, record }) => detailBlocks(gpu, snapshot, record)) : [];
  const [driver, driverCuda] = [driverVersionOf(machine), driverCudaOf(machine)];
  const models = driverModelsOf(devices);
  const versions = [
    isKnown(driver) && `Driver ${driver}${models && ` (${models})`}`,
    isKnown(driverCuda) && `supports CUDA up to ${driverCuda}`,
  ];
  const versionLine = devices.length > 0 && isKnown(driver) ? [note(versions.filter(Boolean).join(', '))] : [];
  const rows = devices.flatMap(({ migInstances, ...device }) => [
    { ...device, parentUuid: null },
    ...migInstances.map((instance) => ({ ...instance, parentUuid: device.uuid })),
  ]);
  return {
    data: { driver, driverCuda, devices },
    blocks: [...deviceTable(devices, gpus), ...versionLine, ...details],
    columns: isDetailed ? detailedColumns : devicesColumns,
    rows,
  };
}

export const devicesView = (subject: Subject): View => view(subject, false);

export const detailedDevicesView = (subject: Subject): View => view(subject, true);
