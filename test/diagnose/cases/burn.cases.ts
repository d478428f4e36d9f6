import { unavailable } from '../../../src/snapshot/reading';
import { bf16, burnt } from '../../workloads/burn/snapshots';

const once = (figures, device = {}, cuda = {}) => burnt([bf16(figures)], device, cuda);
const lowered = { limitWatts: 400, watts: 400 };
const oneCorrected = { newEccErrors: { corrected: 1, uncorrected: 0 } };
const sweptAt = (memoryMegahertz) => ({
  id: 'memory',
  outcome: bf16({ sensors: { memoryMegahertz }, work: { testedBytes: 2 ** 36, passCount: 40 } }),
});

export const cases = [
  {
    id: 'burn-wrong-result',
    fires: () => once({ wrong: { count: 3, multiprocessors: [90, 17], detail: '34884 in place of 51268' } }),
    lookAlike: () => once({}),
    says: 'bf16: 3 wrong values on multiprocessors 17, 90, such as 34884 in place of 51268',
  },
  {
    id: 'burn-load-failed',
    fires: () => burnt([unavailable('failed', 'cuEventSynchronize returned 719', 719)]),
    lookAlike: () => burnt([unavailable('not-supported', 'this GPU lacks the type')]),
    says: 'cuda-inspect explain CUresult 719',
  },
  {
    id: 'burn-load-failed',
    fires: () => burnt([unavailable('not-supported', 'cuFuncSetAttribute returned 801', 801)]),
    lookAlike: () => burnt([unavailable('busy', 'there is no free memory to test')]),
    says: 'cuFuncSetAttribute',
  },
  {
    id: 'burn-new-errors',
    fires: () => once({}, { newXids: [94], newEccErrors: { corrected: 0, uncorrected: 1 } }),
    lookAlike: () => once({}, { newXids: unavailable('no-permission', 'the log cannot be read') }),
    says: /1 uncorrected ECC error, Xid 94[\s\S]*explain xid 94/,
  },
  {
    id: 'burn-too-hot',
    fires: () =>
      once({ megahertz: 900, reasons: { 'software-thermal': 30, 'hardware-slowdown': 30 }, sensors: { celsius: 89 } }),
    lookAlike: () => once({ reasons: { 'power-cap': 50, 'software-thermal': 1 } }),
    says: 'slowed by heat, at up to 89 °C',
  },
  {
    id: 'burn-power-brake',
    fires: () => once({ megahertz: 495, reasons: { 'power-brake': 50, 'hardware-slowdown': 50 } }),
    lookAlike: () => once({ reasons: { 'power-cap': 50, 'hardware-slowdown': 2 } }),
    says: "the power supply's brake",
  },
  {
    id: 'burn-power-limit-lowered',
    fires: () => once({ megahertz: 1100, sensors: lowered }),
    lookAlike: () => once({ megahertz: 1980, reasons: {}, sensors: lowered }),
    says: 'held at a limit of 400 W, in place of 700 W',
  },
  {
    id: 'burn-clock-low',
    fires: () => once({ megahertz: 1200, reasons: { 'application-clocks': 50 } }),
    lookAlike: () => once({ megahertz: 1200 }),
    says: 'ran at 1,200 of 1,980 MHz, as its clocks are set',
  },
  {
    id: 'burn-clock-low',
    fires: () => once({ megahertz: 345 }),
    lookAlike: () => once({ megahertz: 345 }, { wasShared: true }),
    says: 'ran at 345 of 1,980 MHz',
  },
  {
    id: 'burn-clock-low',
    fires: () => once({ megahertz: 900 }),
    lookAlike: () => once({ megahertz: 900, sensors: { watts: 72, limitWatts: 72, defaultLimitWatts: 72 } }),
    says: 'ran at 900 of 1,980 MHz',
  },
  {
    id: 'burn-clock-low',
    fires: () => once({ megahertz: 1300, sensors: { watts: 300 } }),
    lookAlike: () => once({ megahertz: 1300, sensors: { watts: 300, sampleCount: 8 } }),
    says: 'ran at 1,300 of 1,980 MHz',
  },
  {
    id: 'burn-clock-low',
    fires: () => once({}, { loads: [sweptAt(405)] }),
    lookAlike: () => once({}, { loads: [sweptAt(2400)] }),
    says: 'its memory ran at 405 of 2,619 MHz',
  },
  {
    id: 'burn-power-limit-lowered',
    fires: () => once({ megahertz: 210, sensors: { limitWatts: 650, watts: 650 } }),
    lookAlike: () => once({}),
    says: 'a limit of 650 W',
  },
  {
    id: 'burn-new-errors',
    fires: () => once({}, { newXids: [31] }),
    lookAlike: () => once({}, { newXids: [31], wasShared: true }),
    says: 'Xid 31',
  },
  {
    id: 'burn-new-errors',
    fires: () => once({}, { newXids: [999] }),
    lookAlike: () => once({}, { newXids: [] }),
    says: "Look Xid 999 up in NVIDIA's Xid catalogue",
  },
  {
    id: 'burn-new-errors',
    fires: () => once({}, oneCorrected),
    lookAlike: () => burnt([unavailable('busy', '1 other process is using it')], oneCorrected),
    says: '1 corrected ECC error',
  },
  {
    id: 'burn-slow-for-its-clock',
    fires: () => once({ percent: 49 }),
    lookAlike: () => once({ percent: 49 }, { wasJoined: true }),
    says: 'did 49%',
  },
  {
    id: 'burn-slow-for-its-clock',
    fires: () => once({ percent: 41 }),
    lookAlike: () => once({ percent: 25 }, {}, { name: 'NVIDIA H20' }),
    says: 'did 41% of the work that its clock allows',
  },
  {
    id: 'burn-slower-than-neighbours',
    fires: () => burnt([1650, 1300, 1700].map((megahertz) => bf16({ megahertz }))),
    lookAlike: () => burnt([1980, 1660, 1660].map((megahertz) => bf16({ megahertz }))),
    says: /nvml:1 .*ran 21% slower than its neighbours/,
  },
];
