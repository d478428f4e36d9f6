// Records data/demo.json on a machine with an idle GPU, and a python3 that has PyTorch.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, writeFileSync } from 'node:fs';

// This gives `memory` a process to show. It stays for the inspection, and has left before `burn`, which wants the GPU alone.
const holder = `import os, time, torch
held = torch.ones(2**31, dtype=torch.uint8, device="cuda")
print(flush=True)
time.sleep(2)
os._exit(0)`;
await once(spawn('python3', ['-c', holder], { stdio: ['ignore', 'pipe', 'inherit'] }).stdout, 'data');

const command = ['bin/cuda-inspect.js', 'report', '--prove', '--nccl-ranks', '2'];
const report = execFileSync(process.execPath, command, { encoding: 'utf8', maxBuffer: 2 ** 26 });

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
// It ships in the package, where its indentation would take 30 kB.
writeFileSync('data/demo.json.tmp', `${JSON.stringify(JSON.parse(withoutIds))}\n`);
renameSync('data/demo.json.tmp', 'data/demo.json');
