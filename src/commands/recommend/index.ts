import { Argument } from 'commander';
import { type CommandDefinition, listingOptions } from '../../cli/definition';
import { frameworkNames } from '../../diagnose/install/names';
import { InputError } from '../../snapshot/input-error';

export const recommend: CommandDefinition = {
  name: 'recommend',
  question: 'broken',
  summary: 'which build of a Python framework to install here',
  description:
    "Which build of PyTorch, JAX, CuPy, TensorFlow or ONNX Runtime suits these GPUs, this driver and this Python, with the command for the environment's installer. It installs nothing.",
  arguments: [new Argument('[package]', `${frameworkNames.join(', ')}; all of them if left out`)],
  commonOptions: [...listingOptions, '--device', '--python'],
  suggestions: { operands: frameworkNames },
  examples: [
    ['recommend', 'every framework'],
    ['recommend torch --python .venv', 'one, for another environment'],
    ['recommend jax --from machine.json', "for someone's snapshot"],
  ],
  async run(options, [name]) {
    const names = frameworkNames.filter((each) => name === undefined || each === name);
    if (names.length === 0)
      throw new InputError(`there is no advice for "${name}": choose ${frameworkNames.join(', ')}`);
    return (await import('./run')).runRecommend(names, options);
  },
};
