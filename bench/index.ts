// npm run bench [-- NAME...] measures every target, or those of the named groups.
import { spawnSync } from 'node:child_process';
import { benchBandwidth } from './bandwidth';
import { benchBinary } from './binary';
import { benchBurn } from './burn';
import { benchDoctor, benchPackages } from './doctor';
import { benchExplain } from './explain';
import { benchFleet } from './fleet';
import { benchGraph } from './graph';
import { benchListings, benchListingsOnFakes } from './listings';
import { benchObserver } from './observer';
import { benchReaders } from './readers';
import { benchRun } from './run';
import { benchSelftest } from './selftest';
import { benchTop, benchTopMemory, benchTopOnFakes } from './top';

const anywhere = {
  fakes: benchListingsOnFakes,
  graph: benchGraph,
  fleet: benchFleet,
  readers: benchReaders,
  explain: benchExplain,
  packages: benchPackages,
  'top-fakes': benchTopOnFakes,
  'top-memory': benchTopMemory,
};
const onGpu = {
  listings: benchListings,
  doctor: benchDoctor,
  binary: benchBinary,
  observer: benchObserver,
  run: benchRun,
  selftest: benchSelftest,
  bandwidth: benchBandwidth,
  burn: benchBurn,
  top: benchTop,
};

const groups = { ...anywhere, ...onGpu };
const named = process.argv.slice(2);
const gpuList = spawnSync('nvidia-smi', ['-L'], { encoding: 'utf8' });
if (gpuList.status === 0) console.log(gpuList.stdout.replace(/ \(UUID.*/g, '').trim());

async function main() {
  for (const name of named.length > 0 ? named : Object.keys(groups)) {
    if (!(name in groups)) throw new Error(`there is no group ${name}; there are ${Object.keys(groups).join(', ')}`);
    if (name in onGpu && gpuList.status !== 0) console.log(`Not measured: ${name}, since nvidia-smi finds no GPU.`);
    else await groups[name]();
  }
}

void main();
