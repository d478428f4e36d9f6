import { readdirSync, readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { expect, it } from 'vitest';
import { commands as definitions } from '../src/commands';
import { runJson } from './support/cli';
import { requireValid, schemaNameOf, shippedSchema } from './support/schemas';

// `runCli` holds every document that any test gets against its schema. These tests are about the schemas themselves.

const demo = () => JSON.parse(readFileSync('data/demo.json', 'utf8'));
const validatorOf = (name) => new Ajv({ inlineRefs: false, code: { optimize: false } }).compile(shippedSchema(name));
const isValidDevices = validatorOf('devices');

let recorded: string | undefined;
function devices(change) {
  recorded ??= runJson(['devices', '--all', '--demo'], {}).stdout;
  const document = JSON.parse(recorded);
  change(document);
  return document;
}

it('each command has a schema, as the error document and the snapshot have', () => {
  const names = [...definitions.map(({ name }) => schemaNameOf({ command: name })), 'error', 'snapshot'];
  const files = readdirSync('schemas').filter((file) => !file.startsWith('.'));
  expect(files.sort()).toEqual(names.map((name) => `${name}.json`).sort());
  const ajv = new Ajv();
  expect(names.filter((name) => !ajv.validateSchema(shippedSchema(name)))).toEqual([]);
});

it.each([
  ['key', (document) => Object.assign(document.devices[0].memory, { laterBytes: 1 }), /laterBytes/],
  ['enum value', (document) => Object.assign(document, { status: 'later' }), /\/status must be equal/],
])("a later release's %s passes the shipped schema, but not the tests", (_, change, complaint) => {
  expect(isValidDevices(devices(change))).toBe(true);
  expect(() => requireValid(devices(change))).toThrow(complaint);
});

it.each([
  ['a missing key', (document) => delete document.devices[0].uuid],
  ['a wrong type', (document) => Object.assign(document.devices[0].memory, { totalBytes: '80 GB' })],
  ['a raw reading', (document) => Object.assign(document, { driver: { unavailable: 'failed', detail: '' } })],
  ['another version', (document) => Object.assign(document, { schemaVersion: 2 })],
])('the shipped schema refuses %s', (_, change) => {
  expect(isValidDevices(devices(change))).toBe(false);
});

it('a reason must point at a null', () => {
  const change = ({ unavailable }) => Object.assign(unavailable, { '/driver': { reason: 'failed', detail: '' } });
  expect(() => requireValid(devices(change))).toThrow('/driver is unavailable, but not null');
});

it("in a snapshot's schema a reading is a value, a reason or absent", () => {
  const validate = validatorOf('snapshot');
  const withMemory = (systemMemory) => validate({ ...demo(), systemMemory });
  const valid = [{ totalBytes: 2, availableBytes: 1 }, { unavailable: 'failed', detail: 'why' }, undefined];
  const invalid = [null, { totalBytes: -1, availableBytes: 1 }, { unavailable: 'failed' }];
  expect([valid.map(withMemory), invalid.map(withMemory)]).toEqual([valid.map(() => true), invalid.map(() => false)]);
  expect(validate({ ...demo(), formatVersion: 2 })).toBe(false);
});
