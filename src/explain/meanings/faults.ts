import type { Explanation } from '../explanation';

const findTheLaunch =
  'Run again under `cuda-inspect run`, or with CUDA_LAUNCH_BLOCKING=1. Kernels run in the background, so the call that reported this is seldom the one at fault.';
const sanitize = 'Run under `compute-sanitizer`, built with `-lineinfo`, to get the kernel and the line.';
const suspectHardware =
  'If it strikes at random and on one GPU only, look for Xid lines with `sudo dmesg | grep -i xid`, and undo any overclock.';

function fatal(what: string, causes: string[], actions: string[]): Explanation {
  return { meaning: `${what} Every later CUDA call fails too, until the process is restarted.`, causes, actions };
}

/** Something went wrong on the GPU while a kernel ran. */
export const faultMeanings: Record<number, Explanation> = {
  214: {
    meaning: 'Data in GPU memory was corrupted beyond what ECC can repair. This is a fault of the hardware.',
    causes: ['A memory cell has failed.', 'A repair of an earlier failure is waiting for the next reset of the GPU.'],
    actions: [
      'Read the ECC counts and remapped rows in `cuda-inspect devices --all`, and look for Xid 48, 63, 64, 94 or 95 in the kernel log.',
      'Stop the work on that GPU, then reset it or reboot, so that the bad row is taken out of use. Resume from a checkpoint made before the error.',
      'If remapping has failed, or new rows fail after each reboot, have the GPU replaced.',
    ],
  },
  220: {
    meaning: 'Data was lost or corrupted on an NVLink while a kernel ran.',
    causes: ['A link, bridge or NVSwitch is faulty.', 'The GPU at the other end failed or was reset.'],
    actions: [
      'Look for Xid and SXid lines in the kernel log, and read `nvidia-smi nvlink --errorcounters`.',
      'Stop the work and reset the GPUs, or reboot. If it returns, contact the vendor.',
    ],
  },
  226: fatal(
    'The GPU met an error and confined the damage to this process.',
    [
      'A kernel made a bad access to the memory of another GPU over NVLink, perhaps after its owner had exited.',
      'A hardware error that the GPU could contain.',
    ],
    [
      'Check whether another rank failed first, and look for Xid lines with `sudo dmesg | grep -i xid`.',
      'If the hardware is sound, check the bounds and lifetime of buffers that GPUs share.',
    ],
  ),
  700: fatal(
    'A kernel read or wrote an address that is not its to use.',
    [
      'An index is out of bounds, or a 32-bit index overflowed on a very large array.',
      'The memory was freed, perhaps while another stream or a captured graph still used it.',
      'The pointer leads to host memory, or to another GPU.',
      'Rarely, faulty or overclocked hardware.',
    ],
    [findTheLaunch, sanitize, suspectHardware],
  ),
  702: fatal(
    'A kernel ran for longer than the watchdog allows, and was stopped.',
    [
      'The GPU also drives a display, or runs under Windows, where a kernel gets only a few seconds.',
      'The kernel never ends: an endless loop, or a barrier that some threads do not reach.',
    ],
    [
      'See in `cuda-inspect devices --all` whether this GPU has a time limit for kernels.',
      'Split the work into shorter kernels, or use a GPU without a display.',
      'If the kernel should be quick, debug it as a hang: a longer limit only freezes the screen for longer.',
    ],
  ),
  710: fatal(
    'An assertion in a kernel failed.',
    [
      'An index is out of range: a token id beyond the embedding table, or a label not below the number of classes.',
      'A value is not allowed, such as a NaN or a negative probability in sampling or in a loss.',
    ],
    [
      'Read the "Assertion ... failed" lines on standard error, above this message: they name the check.',
      findTheLaunch,
      'Run the same input on the CPU, where the error usually names the bad value.',
    ],
  ),
  714: fatal(
    'The call stack of a GPU thread overflowed or was corrupted.',
    ['Recursion or indirect calls go deeper than the stack allows.', 'A write ran past the end of a local array.'],
    [sanitize, 'If the depth is intended, raise cudaLimitStackSize with cudaDeviceSetLimit.'],
  ),
  715: fatal(
    'A kernel reached an instruction that the GPU could not carry out.',
    [
      'An instruction for one architecture was used wrongly, as can happen in generated or hand-tuned kernels.',
      'A bad function pointer, or a barrier with the wrong threads or arguments.',
      'Rarely, a compiler bug or faulty hardware.',
    ],
    [
      findTheLaunch,
      'Update the library that owns the kernel, or rebuild it for exactly this GPU.',
      sanitize,
      suspectHardware,
    ],
  ),
  716: fatal(
    'A kernel used an address that is not a multiple of the size of the access.',
    [
      'A pointer was cast to a wider type, such as float4, at an offset that does not suit it.',
      'A slice or view was passed to a kernel that expects aligned data, or the pointer is garbage.',
    ],
    [findTheLaunch, sanitize, 'Pad offsets to the width of the access, or copy the slice into a buffer of its own.'],
  ),
  717: fatal(
    'A kernel used an instruction on a kind of memory (global, shared or local) that it does not work on.',
    ['An atomic operation on a local variable.', 'Inline PTX was given a pointer into another address space.'],
    [findTheLaunch, sanitize],
  ),
  718: fatal(
    'A kernel jumped to an address that holds no valid code.',
    [
      'It called a function pointer or virtual method of an object that was made on the host.',
      'A stray write overwrote a function pointer or a return address.',
    ],
    [sanitize, 'Take function addresses, and construct objects with virtual methods, in GPU code.'],
  ),
  719: fatal(
    'A kernel was stopped by an exception, and the driver cannot say which kind.',
    [
      'A bad pointer, an access outside shared memory, or a deliberate trap in the kernel.',
      'The GPU was reset or lost while it ran: power, heat, an overclock or a driver fault.',
    ],
    [
      'Look for Xid lines with `sudo dmesg | grep -i xid`: 13, 31 and 43 point to the program; 48, 79 and 119 to the machine.',
      findTheLaunch,
      sanitize,
    ],
  ),
  721: fatal(
    'A kernel ended while it still held tensor memory.',
    ['Some path through the kernel allocates with tcgen05.alloc and leaves without tcgen05.dealloc.'],
    ['Free all tensor memory on every path out of the kernel, or update the library that owns it.'],
  ),
};
