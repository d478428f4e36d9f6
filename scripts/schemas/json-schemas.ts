import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import { documentOf, errorDocument } from '../../src/cli/envelope';
import { snapshotSchema } from '../../src/snapshot/schema';
import { commandData } from './command-data';
import { asInOutput, asInSnapshot, unavailable } from './readings';

/** Later releases may add values, so those of today are only examples. Objects are open already. */
function opened({ jsonSchema: { enum: examples, ...rest } }) {
  return examples && { ...rest, examples };
}

/** A plain value or null is the commonest part by far, and a list of two types says the same in fewer bytes. */
function shortened(key, node) {
  // Neither of these rules anything out.
  if (['"required":[]', '"propertyNames":{"type":"string"}'].includes(`"${key}":${JSON.stringify(node)}`))
    return undefined;
  const { anyOf: [value, other, ...more] = [], ...rest } = Object(node);
  const isPlain =
    ['string', 'number', 'integer', 'boolean'].includes(value?.type) && !('examples' in value || 'const' in value);
  return isPlain && other?.type === 'null' && more.length === 0
    ? { ...value, ...rest, type: [value.type, 'null'] }
    : node;
}

function convert(title, schema, definitions) {
  // JSON has no number that is not finite.
  const converted = toJsonSchema(schema, { definitions, ignoreActions: ['finite'], overrideSchema: opened });
  return `${JSON.stringify({ $schema: converted.$schema, title, ...converted }, shortened)}\n`;
}

function commandSchema(command, forms) {
  const documents = forms.map(({ entries }) => asInOutput(documentOf(v.literal(command), entries)));
  // Without -o, `report --json` is the snapshot itself, with the keys that every command has.
  const isReport = command === 'report';
  if (isReport) documents.push(asInSnapshot(documentOf(v.literal(command), snapshotSchema.entries)));
  const schema = documents.length > 1 ? v.union(documents) : documents[0];
  return convert(`cuda-inspect ${command} --json`, schema, isReport ? { unavailable } : undefined);
}

/** The text of each file, by its name. */
export function jsonSchemas() {
  return new Map([
    ['snapshot.json', convert('A snapshot of cuda-inspect', asInSnapshot(snapshotSchema), { unavailable })],
    ['error.json', convert('An error of cuda-inspect --json', errorDocument)],
    ...Object.entries(commandData).map(([command, forms]) => [
      `${command.replace(' ', '-')}.json`,
      commandSchema(command, forms),
    ]),
  ]);
}
