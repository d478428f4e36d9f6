// Records data/demo.json on a machine with a GPU. Start a program on the GPU first, so that `memory` has one to show.
import { execFileSync } from 'node:child_process';
import { renameSync, writeFileSync } from 'node:fs';

const command = ['bin/cuda-inspect.js', 'report', '--prove', '--nccl-ranks', '2'];
const report = execFileSync(process.execPath, command, { encoding: 'utf8' });

const standIns = new Map();
const withoutIds = report.replace(/(?<=GPU-|MIG-)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g, (uuid) => {
  if (!standIns.has(uuid))
    standIns.set(
      uuid,
      `${String(standIns.size + 1)
        .repeat(8)
        .slice(0, 8)}-2222-3333-4444-555555555555`,
    );
  return standIns.get(uuid);
});
writeFileSync('data/demo.json.tmp', withoutIds);
renameSync('data/demo.json.tmp', 'data/demo.json');
