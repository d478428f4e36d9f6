import { Argument } from 'commander';
import type { CommandDefinition } from '../../cli/definition';
import type { Shell } from './scripts';

const shells: Shell[] = ['bash', 'zsh', 'fish'];

export const completion: CommandDefinition = {
  name: 'completion',
  question: 'shell',
  summary: 'the completion script for bash, zsh or fish',
  arguments: [new Argument('<shell>', 'the shell to write it for').choices(shells)],
  commonOptions: ['--json'],
  formats: ['table', 'json'],
  suggestions: { operands: shells },
  examples: [
    ['completion bash', 'to eval in ~/.bashrc'],
    ['completion zsh', 'to eval in ~/.zshrc, after compinit'],
    ['completion fish | source', 'in config.fish'],
  ],
  run: async (options, [shell], commands) => (await import('./run')).runCompletion(shell as Shell, options, commands),
};
