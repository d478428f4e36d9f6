import { describe, expect, it } from 'vitest';
import { evaluate } from '../../src/commands/check/evaluate';
import { startOf } from '../../src/commands/diff/facts/software';
import { diagnose } from '../../src/diagnose/engine';
import { topics } from '../../src/diagnose/rule';
import { statusOf } from '../../src/inspection/findings';
import { machineOf } from '../../src/machine';
import { compareFaults, describeFault } from '../../src/snapshot/fault';
import { notCollected, unavailable } from '../../src/snapshot/reading';
import { measured } from '../workloads/bandwidth/snapshots';
import { twoPeers } from '../workloads/peers/snapshots';
import { bareMetal, machine, withoutLibcuda, withoutNvml } from './cases/machines';

const faultIn = (probe, timing) => ({
  kind: 'timed-out',
  probe,
  activity: { kind: 'call', name: 'cuCall' },
  deviceIndex: null,
  ending: null,
  ...timing,
});

const inProbe = (probe, change) => (reading, timing) =>
  machine((snapshot) => {
    snapshot.faults.push(faultIn(probe, timing));
    change(snapshot, reading);
  });

const withSection = (sectionOf) => (reading) => machine((snapshot) => Object.assign(snapshot, sectionOf(reading)));
const inPeerCopy = (stage) => (reading) =>
  twoPeers(({ peerCopies }) => Object.assign(peerCopies.pairs[0], { [stage]: reading }));

const places = {
  'driver-hang': inProbe('driver', ({ driver }, reading) => Object.assign(driver, { init: reading, devices: reading })),
  'runtime-failed': inProbe('runtime', (snapshot, reading) => {
    snapshot.runtimes = [{ path: '/opt/libcudart.so.13', version: '13.0', deviceUuids: reading }];
  }),
  'framework-import-failed': inProbe('python', (snapshot, reading) => {
    snapshot.imports = [{ name: 'torch', version: reading, cuda: reading, deviceCount: reading }];
  }),
  'feature-broken': withSection((outcome) => ({ selftest: [{ index: 0, families: [{ id: 'events', outcome }] }] })),
  'interop-failed': withSection((outcome) => ({
    interop: [
      {
        api: 'opengl',
        index: 0,
        parts: [
          { id: 'context', outcome: 'ok' },
          { id: 'buffer', outcome },
        ],
      },
    ],
  })),
  'copy-failed': (reading) => measured({ copies: { 'host-to-device-pinned': reading } }),
  'p2p-setup-failed': inPeerCopy('prepared'),
  'p2p-broken-by-acs-iommu': inPeerCopy('arrival'),
};

const readingOf = (timing, detail = describeFault(faultIn('driver', timing))) => unavailable('timed-out', detail);

const hang = { activitySeconds: 29 };

/** The last two are as earlier releases saved them. */
const withoutAChance = [
  ['starved', { activitySeconds: 3, cutShort: true }, undefined],
  ['begun late', { activitySeconds: 0.3 }, 'cuCall had not finished after 0.3 s'],
  ['never begun', { activitySeconds: 30, activity: null }, 'starting the driver probe had not finished after 30.0 s'],
];

describe.each(Object.entries(places))('%s', (id, snapshotWith) => {
  const errorsOf = (timing, detail) =>
    diagnose(machineOf(snapshotWith(readingOf(timing, detail), timing)), [...topics, 'interop']).filter(
      ({ severity }) => severity === 'error',
    );

  it('is found where the call had its time', () => {
    expect(errorsOf(hang, undefined).map((finding) => finding.id)).toEqual([id]);
  });

  it.each(withoutAChance)('is not found where the call was %s', (_, timing, detail) => {
    const errors = errorsOf(timing, detail);
    expect([statusOf(errors, true), ...errors.map((finding) => finding.id)]).toEqual([
      'unknown',
      'inspection-incomplete',
    ]);
  });
});

const starved = { activitySeconds: 3, cutShort: true };

it('does not call a machine broken that may merely have no GPU', () => {
  const snapshot = machine(bareMetal, withoutLibcuda, withoutNvml, (each) => {
    each.faults.push(faultIn('files', starved));
    Object.assign(each, { host: readingOf(starved), libraries: readingOf(starved), frameworks: notCollected });
  });
  expect(diagnose(machineOf(snapshot), ['driver']).map(({ id }) => id)).toEqual(['inspection-incomplete']);
});

it('points to the limits first where one probe could not start and another stalled', () => {
  const snapshot = machine((each) =>
    each.faults.push(
      faultIn('files', { ...starved, activity: null }),
      faultIn('nvml', { kind: 'crashed', activity: null, activitySeconds: 0, ending: 'spawn node EAGAIN' }),
    ),
  );
  expect(diagnose(machineOf(snapshot), ['driver'])).toMatchObject([
    { fix: [{ text: expect.stringContaining('limits on processes') }, { text: expect.stringContaining('--timeout') }] },
  ]);
});

it('does not let check count 0 GPUs where CUDA had no time to count', () => {
  const subject = machineOf(
    machine((snapshot) =>
      Object.assign(snapshot, { driver: readingOf(starved), nvml: readingOf(starved), host: notCollected }),
    ),
  );
  const facts = { machine: subject, gpus: subject.gpus, passive: false, findings: [], isProven: false, unseenCount: 0 };
  expect(evaluate({ minCapability: '8.0' }, facts).slice(0, 3)).toMatchObject(
    ['unknown', 'unknown', 'not tried'].map((actual) => ({ actual, ok: false, decided: false })),
  );
});

it('lets diff say "hangs" only of a hang', () => {
  expect(startOf(readingOf(hang))).toBe('hangs');
  for (const [, timing, detail] of withoutAChance)
    expect(startOf(readingOf(timing, detail))).toMatchObject({ unavailable: 'timed-out' });
});

it('orders faults by probe and GPU, whichever came first', () => {
  const faults = [faultIn('driver'), ...[null, 2, 10].map((deviceIndex) => faultIn('nvml', { deviceIndex }))];
  expect(faults.toReversed().sort(compareFaults)).toEqual(faults);
});
