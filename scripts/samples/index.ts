// Keeps the output that the docs show equal to what the program prints.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { inScene } from './scenes';

export const pages = [
  'README.md',
  ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

/** A `console` block, whose fence may name the scene that it runs in: ```console two-gpus */
const sample = /^```console(?: (\S+))?\n(.*?)^```$/gms;

function transcript(scene: string | undefined, block: string): string {
  const commands = block.match(/(?<=^\$ ).*/gm) ?? [];
  return inScene(scene, ({ folder, env, steady }) =>
    commands
      .map((command) => {
        const { stdout } = spawnSync('/bin/sh', ['-c', `exec 2>&1; ${command}`], {
          cwd: folder,
          env,
          encoding: 'utf8',
        });
        return `$ ${command}\n${steady(stdout)}`;
      })
      .join(''),
  );
}

/** Runs each line of the page's samples that starts with `$ `, and puts its output below it. */
export const withFreshSamples = (page: string): string =>
  page.replace(sample, (whole, scene, block) => `${whole.split('\n', 1)[0]}\n${transcript(scene, block)}\`\`\``);
