import { unavailable } from '../../../src/snapshot/reading';
import { bf16, burnt } from '../../workloads/burn/snapshots';

const once = (figures, device = {}, cuda = {}) => burnt([bf16(figures)], device, cuda);
const lowered = { limitWatts: 400, watts: 400 };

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
    id: 'burn-slow-for-its-clock',
    fires: () => once({ percent: 41 }),
    lookAlike: () => once({ percent: 25 }, {}, { name: 'NVIDIA H20' }),
    says: 'did 41% of the work that its clock allows',
  },
  {
    id: 'burn-slower-than-neighbours',
    fires: () => burnt([1650, 1300, 1700].map((megahertz) => bf16({ megahertz }))),
    lookAlike: () => burnt([1650, 1530, 1700].map((megahertz) => bf16({ megahertz }))),
    says: /nvml:1 .*ran 24% slower than its neighbours/,
  },
];
